"""Inputs for the discrete element codes LAMMPS and LIGGGHTS, and the same for throng. Units are SI, and y is up."""
