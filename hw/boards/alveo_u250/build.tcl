# Builds alveo_u250.bit, and alveo_u250.mcs for the flash. Run `vivado -mode batch -source build.tcl`
# in a folder written by `python -m toolchain.board alveo_u250`. This script has never been run.

source pci_ids.tcl
# `synth_ip` and the steps below belong to the flow without a project on disk.
create_project -in_memory -part xcu250-figd2104-2L-e
file mkdir ip

create_ip -vendor xilinx.com -library ip -name xdma -module_name xdma_0 -dir ip -force
set_property -dict [list \
    CONFIG.mode_selection Advanced \
    CONFIG.pcie_blk_locn X0Y1 \
    CONFIG.en_gt_selection true \
    CONFIG.select_quad GTY_Quad_227 \
    CONFIG.pl_link_cap_max_link_width X16 \
    CONFIG.pl_link_cap_max_link_speed 8.0_GT/s \
    CONFIG.axi_data_width 512_bit \
    CONFIG.axisten_freq 250 \
    CONFIG.xdma_axi_intf_mm AXI_Memory_Mapped \
    CONFIG.axilite_master_en true \
    CONFIG.axilite_master_size 64 \
    CONFIG.axilite_master_scale Kilobytes \
    CONFIG.cfg_mgmt_if false \
] [get_ips xdma_0]
# The ids go last, since a change of link resets the device id. 903F is one that the driver binds.
set_property -dict [list \
    CONFIG.pf0_device_id 903F \
    CONFIG.pf0_subsystem_vendor_id $subsystem_vendor \
    CONFIG.pf0_subsystem_id $subsystem \
] [get_ips xdma_0]
generate_target all [get_ips xdma_0]
synth_ip [get_ips xdma_0]

read_verilog -sv alveo_u250.sv
read_xdc alveo_u250.xdc
synth_design -top alveo_u250
# These name cells and clocks that exist only after synthesis.
read_xdc crossings.xdc
read_xdc dies.xdc
opt_design
place_design
phys_opt_design
route_design
report_utilization -hierarchical -file utilisation.txt
report_timing_summary -file timing.txt
report_cdc -file crossings.txt
report_power -file power.txt

# An image that misses timing gives wrong answers now and then, which is the worst kind of card.
foreach check {-setup -hold} {
    if {[get_property SLACK [get_timing_paths $check]] < 0} {
        error "the design misses timing; see timing.txt, and try fewer engines or a lower --engine-mhz"
    }
}
write_bitstream -force alveo_u250.bit
# The factory image lies below this address, and cannot be written.
write_cfgmem -force -format mcs -size 128 -interface SPIx4 \
    -loadbit {up 0x01002000 alveo_u250.bit} -file alveo_u250.mcs
