"""The GIL, signals, threads that share a world, and many worlds at once."""

import copy
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import throng

DT = 1 / 60
FOR_EVER = 10**15


def interrupt_soon():
    """It can fire only if the step lets this thread have the GIL."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job starts with it ignored.
    timer = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    return timer


@pytest.mark.parametrize("kind", ["world", "scene", "all"])
def test_ctrl_c_stops_between_steps(make_pile, kind):
    worlds = [make_pile(27, sleep=False) for _ in range(5 if kind == "all" else 1)]
    run = {
        "world": lambda: worlds[0].step(DT, FOR_EVER),
        "scene": lambda: throng.Scene(worlds[0], DT).step(FOR_EVER),
        "all": lambda: throng.step_all(worlds, DT, FOR_EVER),
    }[kind]
    with pytest.raises(KeyboardInterrupt):
        interrupt_soon()
        run()
    unbroken = make_pile(27, sleep=False)
    unbroken.step(DT, worlds[0].steps_taken)
    assert {(world.steps_taken, world.hash()) for world in worlds} == {(unbroken.steps_taken, unbroken.hash())}


def test_one_step_releases_the_gil():
    scene = throng.load_scene("spheres", bodies=20_000, threads=1)
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: (go.wait(), ran.append(True)))
    other.start()
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # So that nothing but the step can hand the GIL over.
    try:
        go.set()
        for _ in range(1000):
            if not ran:
                scene.world.step(scene.dt)
        assert ran
    finally:
        sys.setswitchinterval(usual)
        other.join()


def test_another_thread_can_watch_a_long_run(make_pile):
    world = make_pile(sleep=False)
    seen = set()

    def stop_once_watched(done, steps):
        if len(seen) > 2:
            raise StopIteration

    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(world.step, DT, FOR_EVER, progress=stop_once_watched)
        while not run.done():
            seen.add(world.steps_taken)
    assert isinstance(run.exception(), StopIteration)


def test_threads_that_share_a_world_take_turns(make_pile):
    shared, alone = make_pile(1500, sleep=False), make_pile(1500, sleep=False)
    scene = throng.Scene(shared, DT)
    jobs = [
        lambda: shared.step(DT),
        scene.step,
        lambda: throng.step_all([shared], DT),
        shared.positions,
        shared.contacts,
        lambda: copy.copy(shared),
        lambda: shared.cast_rays(np.full((2000, 3), 20.0), (-1, -1, -1)),
    ]
    with ThreadPoolExecutor(len(jobs)) as pool:
        list(pool.map(lambda job: [job() for _ in range(10)], jobs))
    alone.step(DT, 30)
    assert shared.hash() == alone.hash()


def test_bodies_come_and_go_under_a_stepping_thread(make_pile):
    world = make_pile(300)
    with ThreadPoolExecutor(1) as pool:
        stepping = pool.submit(lambda: [world.step(DT) for _ in range(100)])
        for turn in range(100):
            extra = world.add_spheres(np.arange(600.0).reshape(-1, 3) + (100, 100 + turn, 0))
            assert world.positions().shape == (500, 3)
            world.remove(extra)
        stepping.result()
    assert (world.body_count, world.steps_taken) == (300, 100)


def test_batches_in_opposite_orders_do_not_block_each_other(make_pile):
    worlds = [make_pile(8, seed) for seed in range(20)]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda order: [throng.step_all(order, DT) for _ in range(200)], [worlds, worlds[::-1]]))
    assert {world.steps_taken for world in worlds} == {400}


@pytest.mark.parametrize("threads", [0, 1, 3])
def test_each_world_of_a_batch_has_the_bits_that_it_has_alone(make_pile, rng, threads):
    sizes = [*rng.integers(1, 30, 20), 1200]
    worlds = [make_pile(size, seed) for seed, size in enumerate(sizes)] + [throng.World()]
    alone = copy.deepcopy(worlds)
    throng.step_all((worlds[i] for i in rng.permutation(len(worlds))), DT, steps=45, threads=threads)
    for world, twin in zip(worlds, alone, strict=True):
        twin.step(DT, 45)
        assert (world.steps_taken, world.hash()) == (45, twin.hash())
    throng.step_all([], DT)


def test_small_worlds_of_every_kind_leave_nothing_in_the_scratch_that_they_share(root, rng):
    scenes = [throng.load_scene(name, bodies=int(rng.integers(15, 90))) for name in throng.built_in_scenes()]
    scenes += [throng.load_scene(root / "docs/examples" / name) for name in ("bounce.json", "door.json", "crank.json")]
    scenes += [throng.load_scene("mixed", bodies=12) for _ in throng.available_methods()]
    for scene, method in zip(reversed(scenes), throng.available_methods(), strict=False):
        scene.world.set_settings(method=method, threads=1)
    belt = throng.World(periodic={"x": (0, 2)}, events=True)
    belt.set_plane_behaviour(belt.add_plane(), name="belt", surface_velocity=(2, 0, 0))
    belt.add_feed(throng.Field.between((0, 0.2, 0), (2, 1, 1)), size=0.2, count=40, until=0.51, material="rubber")
    scenes.append(throng.Scene(belt))

    alone = copy.deepcopy(scenes)
    for _ in range(70):
        for i in rng.permutation(len(scenes)):
            scenes[i].step()
    for scene, twin in zip(scenes, alone, strict=True):
        with ThreadPoolExecutor(1) as new_thread:
            new_thread.submit(twin.step, 70).result()
        assert scene.world.save() == twin.world.save(), scene


def test_a_world_that_fails_does_not_hold_up_its_batch(make_pile):
    worlds = [make_pile(8, seed) for seed in range(6)]
    for place in (4, 2):
        worlds[place] = make_pile(contact_memory_limit=1000)
    with pytest.raises(throng.ContactLimitError, match="^world 2: ") as caught:
        throng.step_all(worlds, DT, steps=600)
    assert caught.value.world == 2
    assert [world.steps_taken == 600 for world in worlds] == [True, True, False, True, False, True]


def test_progress(make_pile, capsys):
    world, calls = make_pile(), []
    world.step(DT, 50, progress=lambda done, steps: calls.append((done, steps, world.steps_taken)))
    assert calls[-1] == (50, 50, 50)
    throng.step_all([world], DT, 1200, progress=True)
    shown = capsys.readouterr()
    assert shown.out == "" and "step 1,200 of 1,200" in shown.err.split("\r")[-1]


def test_small_worlds_start_no_threads(in_new_python):
    assert "0" == in_new_python("""
        import os, throng
        before = len(os.listdir("/proc/self/task"))
        worlds = [throng.World(threads=4) for _ in range(100)]
        for world in worlds:
            world.add_spheres([[0, i, 0] for i in range(16)])
            world.step(0.01)
        print(len(os.listdir("/proc/self/task")) - before)
    """)


def test_python_can_exit_under_a_stepping_thread(in_new_python):
    assert "done" == in_new_python("""
        import threading, time, throng
        world = throng.load_scene("gas", bodies=100).world
        def run():
            while True:
                world.step(0.01)
        threading.Thread(target=run, daemon=True).start()
        time.sleep(0.2)
        print("done")
    """)


def test_forked_workers_go_on_after_the_parent_has_used_threads(in_new_python):
    assert "1" == in_new_python("""
        import multiprocessing, warnings, throng
        warnings.simplefilter("ignore", DeprecationWarning)
        scene = throng.load_scene("gas", bodies=5000, threads=2)
        scene.step(3)
        def go_on(sent):
            scene.step(3)
            throng.step_all([sent, throng.World()], scene.dt, 3)
            assert sent.threads == 1
            return scene.world.hash(), sent.hash()
        with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
            hashes = pool.map(go_on, [scene.world] * 4, chunksize=1)
        print(len({*sum(hashes, ())}))
    """)


def test_a_fork_waits_for_the_thread_that_is_in_a_step(in_new_python):
    assert "{0}" == in_new_python("""
        import os, signal, threading, warnings, throng
        warnings.simplefilter("ignore", DeprecationWarning)
        world = throng.load_scene("gas", bodies=3000).world
        threading.Thread(target=world.step, args=(0.01, 10**12), daemon=True).start()
        statuses = set()
        for _ in range(5):
            if os.fork() == 0:
                signal.alarm(30)
                world.step(0.01)
                os._exit(0)
            statuses.add(os.wait()[1])
        print(statuses)
    """)
