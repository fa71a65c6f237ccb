"""How players learn: a league of on-policy actor-critic learners (PSRO over A2C with GAE), which explores by plans.

Start with `league` for the whole, `actor_critic` for one step, `hyperparameters` for the numbers of both, and
`strategies.learned.policy` for the network.

- `setup` holds what a game's learners share. `calibration` samples some `trajectories`, from which come the features,
  by `feature_selection`, the scale of rewards, and the budget in the units of `workload`.
- A `league` keeps a `pool`, and its `equilibrium`. It has copies of a learner `race` on different `plans`, and gives
  the winner rivals by `matchmaking`. A learner's `lineage` records how it came about. `leagues` runs several at once.
- A `trainer` takes one network through one course: a `loop` of steps on `live` weights, from those of `initialization`.
- A step plays a batch of games and takes a gradient by `actor_critic`, which passes over `loops`. Then `adam` and
  `preconditioning` apply it to the basis functions of `coarse_coding` and `descriptors`, at the rates of `schedules`.
- `evaluation` scores players on fresh games. All of this runs on the threads of a `crew`.
"""
