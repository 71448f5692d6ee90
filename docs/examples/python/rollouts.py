"""Learns to throw a ball so that it knocks a pyramid of cans off its table, by rolling out many throws at once.

Each generation copies the world, tries a throw in each copy, and draws the next throws around the best.
"""

import copy

import numpy as np

import throng

ROLLOUTS, BEST, GENERATIONS = 256, 16, 5
DT, STEPS = 1 / 60, 120
TABLE = 1.0  # m, the height of its top

stall = throng.World()
stall.add_plane()
stall.add(throng.Box((0.12, TABLE / 2, 0.4)), (4, TABLE / 2, 0), motion="static")
places = [(4, TABLE + 0.06 + 0.12 * row, 0.11 * (i - (3 - row) / 2)) for row in range(4) for i in range(4 - row)]
cans = stall.add_boxes(places, half_extents=(0.04, 0.06, 0.04), mass=0.1)
ball = stall.add(throng.Sphere(0.08), (0, 1.5, 0), mass=0.6)


def cans_down(world: throng.World) -> int:
    return int((world.positions(cans)[:, 1] < TABLE).sum())


def main() -> None:
    random = np.random.default_rng(1)
    mean, spread = np.array([7.0, 2.0, 0.0]), np.array([2.0, 1.5, 0.5])  # m/s
    for generation in range(GENERATIONS):
        throws = random.normal(mean, spread, (ROLLOUTS, 3))
        worlds = [copy.copy(stall) for _ in throws]
        for world, throw in zip(worlds, throws, strict=True):
            world.set_velocities(ball, throw)
        throng.step_all(worlds, DT, STEPS)

        scores = np.array([cans_down(world) for world in worlds])
        best = np.argsort(-scores, kind="stable")[:BEST]
        mean, spread = throws[best].mean(axis=0), throws[best].std(axis=0)
        print(
            f"generation {generation}: {scores.mean():.1f} of {len(cans)} cans fall on average, at best {scores.max()}"
        )

    # A world gives the same bits alone as in any batch, so the best throw can be trusted.
    stall.set_velocities(ball, throws[best[0]])
    stall.step(DT, STEPS)
    assert stall.hash() == worlds[best[0]].hash()
    print(f"thrown again at {throws[best[0]].round(2)} m/s, it knocks down {cans_down(stall)}")


if __name__ == "__main__":
    main()
