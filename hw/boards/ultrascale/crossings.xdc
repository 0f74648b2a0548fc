# The paths between the bus's clock and the engines'. Only the synchronisers and the FIFOs' output
# registers are excused, so any other crossing fails timing. The bound is under a period of either
# clock, which keeps the bits of a Gray-coded pointer within one step of each other.
set bus_clock [get_clocks -of_objects [get_pins -hierarchical -filter {NAME =~ *u_session/clearing_o_reg*/C}]]
set engine_clock [get_clocks -of_objects [get_pins -hierarchical -filter {NAME =~ *u_engine_clock/u_mmcm/CLKOUT0}]]
set crossings [get_pins -hierarchical -filter {NAME =~ *caught_q_reg*/D || NAME =~ *crossed_q_reg*/D}]
set_max_delay -datapath_only -from $bus_clock -to $crossings 2.400
set_max_delay -datapath_only -from $engine_clock -to $crossings 2.400

# The buffer synchronises its own enable.
set_false_path -to [get_pins -hierarchical -filter {NAME =~ *u_engine_clock/u_buffer/CE}]
