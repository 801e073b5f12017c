"""From data to a trained model and its run folder.

`jobs` checks what was asked for. `runs` then takes the job through the steps in
turn: `distillation.teaching`, `preparation`, `fitting` and `scoring`. Each step
hands its result on, and none calls another.
"""
