// Ties off what a card has no use for: DDR, HBM, interrupts, debug and card-to-card.
`include "unused_apppf_irq_template.inc"
`include "unused_cl_sda_template.inc"
`include "unused_ddr_template.inc"

// The card writes to the host in bursts of one whole beat, and never reads from it.
assign {cl_sh_pcim_awid, cl_sh_pcim_awlen, cl_sh_pcim_awuser} = '0;
assign {cl_sh_pcim_awsize, cl_sh_pcim_awburst} = {3'd6, 2'b01};
assign {cl_sh_pcim_wstrb, cl_sh_pcim_wlast, cl_sh_pcim_bready} = '1;
assign {cl_sh_pcim_arvalid, cl_sh_pcim_arid, cl_sh_pcim_araddr, cl_sh_pcim_arlen} = '0;
assign {cl_sh_pcim_arsize, cl_sh_pcim_aruser, cl_sh_pcim_rready} = '0;

// The templates leave these undriven.
assign {cl_sh_pcim_awcache, cl_sh_pcim_awlock, cl_sh_pcim_awprot} = '0;
assign {cl_sh_pcim_arburst, cl_sh_pcim_arcache, cl_sh_pcim_arlock, cl_sh_pcim_arprot} = '0;
assign {cl_sh_pcim_awqos, cl_sh_pcim_arqos, cl_sh_pcim_wid, cl_sh_pcim_wuser} = '0;
assign {cl_sh_status0, cl_sh_status1, cl_sh_status2, tdo} = '0;
assign {hbm_apb_paddr_0, hbm_apb_pprot_0, hbm_apb_psel_0, hbm_apb_penable_0} = '0;
assign {hbm_apb_paddr_1, hbm_apb_pprot_1, hbm_apb_psel_1, hbm_apb_penable_1} = '0;
assign {hbm_apb_pwrite_0, hbm_apb_pwdata_0, hbm_apb_pstrb_0, hbm_apb_pready_0} = '0;
assign {hbm_apb_pwrite_1, hbm_apb_pwdata_1, hbm_apb_pstrb_1, hbm_apb_pready_1} = '0;
assign {hbm_apb_prdata_0, hbm_apb_pslverr_0, hbm_apb_prdata_1, hbm_apb_pslverr_1} = '0;
assign {PCIE_EP_TXP, PCIE_EP_TXN, PCIE_RP_TXP, PCIE_RP_TXN, PCIE_RP_PERSTN} = '0;
