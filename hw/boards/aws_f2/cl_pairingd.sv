// The custom logic for an AWS F2 instance: a card with its registers on BAR0 and its data on BAR4.
// It is linted, but has never been through AWS's build flow or run on an instance.
module cl_pairingd (
    `include "cl_ports.vh"
);
  `include "cl_id_defines.vh"

  logic rst_main_n_sync;  // The HDK's templates use this name.
  logic rst_q, active;

  always_ff @(posedge clk_main_a0) begin
    rst_main_n_sync <= rst_main_n;
    // A function-level reset comes between one tenant and the next, so it clears the slots too.
    rst_q <= !rst_main_n_sync;
    cl_sh_flr_done <= sh_cl_flr_assert;
  end

  card u_card (
      .clk_i(clk_main_a0),
      .rst_i(rst_q),
      .clear_i(sh_cl_flr_assert),
      .engine_clk_i(clk_main_a0),
      .emulated_i(1'b0),
      .active_o(active),
      .axil_awvalid_i(ocl_cl_awvalid),
      .axil_awready_o(cl_ocl_awready),
      .axil_awaddr_i(ocl_cl_awaddr[11:0]),
      .axil_wvalid_i(ocl_cl_wvalid),
      .axil_wready_o(cl_ocl_wready),
      .axil_wdata_i(ocl_cl_wdata),
      .axil_wstrb_i(ocl_cl_wstrb),
      .axil_bvalid_o(cl_ocl_bvalid),
      .axil_bready_i(ocl_cl_bready),
      .axil_arvalid_i(ocl_cl_arvalid),
      .axil_arready_o(cl_ocl_arready),
      .axil_araddr_i(ocl_cl_araddr[11:0]),
      .axil_rvalid_o(cl_ocl_rvalid),
      .axil_rready_i(ocl_cl_rready),
      .axil_rdata_o(cl_ocl_rdata),
      .axi_awvalid_i(sh_cl_dma_pcis_awvalid),
      .axi_awready_o(cl_sh_dma_pcis_awready),
      .axi_awid_i(sh_cl_dma_pcis_awid),
      .axi_awaddr_i(sh_cl_dma_pcis_awaddr[18:0]),
      .axi_awlen_i(sh_cl_dma_pcis_awlen),
      .axi_awsize_i(sh_cl_dma_pcis_awsize),
      .axi_wvalid_i(sh_cl_dma_pcis_wvalid),
      .axi_wready_o(cl_sh_dma_pcis_wready),
      .axi_wdata_i(sh_cl_dma_pcis_wdata),
      .axi_wstrb_i(sh_cl_dma_pcis_wstrb),
      .axi_bvalid_o(cl_sh_dma_pcis_bvalid),
      .axi_bready_i(sh_cl_dma_pcis_bready),
      .axi_bid_o(cl_sh_dma_pcis_bid),
      .axi_arvalid_i(sh_cl_dma_pcis_arvalid),
      .axi_arready_o(cl_sh_dma_pcis_arready),
      .axi_arid_i(sh_cl_dma_pcis_arid),
      .axi_araddr_i(sh_cl_dma_pcis_araddr[18:0]),
      .axi_arlen_i(sh_cl_dma_pcis_arlen),
      .axi_arsize_i(sh_cl_dma_pcis_arsize),
      .axi_rvalid_o(cl_sh_dma_pcis_rvalid),
      .axi_rready_i(sh_cl_dma_pcis_rready),
      .axi_rid_o(cl_sh_dma_pcis_rid),
      .axi_rdata_o(cl_sh_dma_pcis_rdata),
      .axi_rlast_o(cl_sh_dma_pcis_rlast),
      .ring_awvalid_o(cl_sh_pcim_awvalid),
      .ring_awready_i(sh_cl_pcim_awready),
      .ring_awaddr_o(cl_sh_pcim_awaddr),
      .ring_wvalid_o(cl_sh_pcim_wvalid),
      .ring_wready_i(sh_cl_pcim_wready),
      .ring_wdata_o(cl_sh_pcim_wdata),
      .ring_bvalid_i(sh_cl_pcim_bvalid),
      .ring_bresp_i(sh_cl_pcim_bresp)
  );

  assign cl_sh_id0 = `CL_SH_ID0;
  assign cl_sh_id1 = `CL_SH_ID1;
  assign cl_sh_status_vled = 16'(active);

  // Every response is OKAY, and the card is never full.
  assign {cl_ocl_bresp, cl_ocl_rresp, cl_sh_dma_pcis_bresp, cl_sh_dma_pcis_rresp} = '0;
  assign {cl_sh_dma_pcis_ruser, cl_sh_dma_wr_full, cl_sh_dma_rd_full} = '0;

  `include "cl_pairingd_unused.vh"
endmodule
