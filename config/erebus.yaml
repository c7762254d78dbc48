# Parameters of the Simulation league's nodes. To change some, copy those into a file of your
# own and pass it with --params. docs/topics.md lists them all.
erebus_bridge:
  ros__parameters:
    tick_ms: 64

planner:
  ros__parameters:
    strategy: points
    report_radius_m: 0.06  # the rule book's; Erebus 26 accepts 0.09
    time_reserve_s: 8.0
