# Builds one engine alone, and reports its clock, area and power. `python -m toolchain.vivado` runs
# this with the part and the clock in MHz as its arguments. This script has never been run.
lassign $argv part mhz
set period [expr {1000.0 / $mhz}]

# The clock is read first, so that synthesis aims at it too.
set constraints [open clock.xdc w]
puts $constraints "create_clock -name engine -period $period \[get_ports clk_i\]"
close $constraints
read_verilog -sv engine.sv
read_xdc -mode out_of_context clock.xdc

synth_design -top profile_engine -part $part -mode out_of_context
opt_design
place_design
phys_opt_design
route_design
report_timing_summary -file timing.txt
report_utilization -file utilisation.txt
# With no activity to go by, Vivado assumes 12.5%. A busy multiplier's bits are random.
set_switching_activity -default_toggle_rate 50
report_power -file power.txt

proc print_rows {file pattern} {
    set report [open $file]
    foreach line [split [read $report] "\n"] {
        if {[regexp $pattern $line]} {puts $line}
    }
    close $report
}

set slack [get_property SLACK [get_timing_paths -setup]]
puts [format "Clock: %.0f MHz, with a slack of %.3f ns at $mhz" [expr {1000 / ($period - $slack)}] $slack]
print_rows utilisation.txt {^\| (CLB LUTs|CLB Registers|Block RAM Tile|URAM|DSPs) }
print_rows power.txt {^\| (Dynamic|Device Static) \(W\)}
