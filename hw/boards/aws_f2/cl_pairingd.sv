// The custom logic for an AWS F2 instance: a card with its registers on BAR0 and its window on BAR4.
// It is linted, but has never been through AWS's build flow or run on an instance.
module cl_pairingd (
    `include "cl_ports.vh"
);
  `include "cl_id_defines.vh"

  logic rst_main_n_sync;  // The HDK's templates use this name.
  logic rst_q, clear_q, engine_clk, active;
  logic [1:0] power_q;

  always_ff @(posedge clk_main_a0) begin
    rst_main_n_sync <= rst_main_n;
    rst_q <= !rst_main_n_sync;
    // A function-level reset ends the session at once, and the card takes no new owner until it is
    // clear. The ports stay out of reset, since the F2 shell's do.
    clear_q <= sh_cl_flr_assert;
    cl_sh_flr_done <= clear_q;
    power_q <= sh_cl_pwr_state;
  end

  engine_clock u_engine_clock (
      .reference_i(clk_hbm_ref),
      .rst_i(rst_q),
      .clk_o(engine_clk)
  );

  // The F2 shell's end of the window is in the top die, and its other ports in the middle one.
  logic awvalid, awready, wvalid, wready, bvalid, bready, arvalid, arready, rvalid, rready;
  logic rlast;
  logic [2:0] awsize, arsize;
  logic [7:0] awlen, arlen;
  logic [15:0] awid, bid, arid, rid;
  logic [18:0] awaddr, araddr;
  logic [63:0] wstrb;
  logic [511:0] wdata, rdata;

  shell_crossing #(
      .Width (16 + 19 + 8 + 3),
      .Stages(2)
  ) u_aw_crossing (
      .clk_i(clk_main_a0),
      .rst_i(rst_q),
      .in_valid_i(sh_cl_dma_pcis_awvalid),
      .in_ready_o(cl_sh_dma_pcis_awready),
      .in_data_i({
        sh_cl_dma_pcis_awid,
        sh_cl_dma_pcis_awaddr[18:0],
        sh_cl_dma_pcis_awlen,
        sh_cl_dma_pcis_awsize
      }),
      .out_valid_o(awvalid),
      .out_ready_i(awready),
      .out_data_o({awid, awaddr, awlen, awsize})
  );
  shell_crossing #(
      .Width (512 + 64),
      .Stages(2)
  ) u_w_crossing (
      .clk_i(clk_main_a0),
      .rst_i(rst_q),
      .in_valid_i(sh_cl_dma_pcis_wvalid),
      .in_ready_o(cl_sh_dma_pcis_wready),
      .in_data_i({sh_cl_dma_pcis_wdata, sh_cl_dma_pcis_wstrb}),
      .out_valid_o(wvalid),
      .out_ready_i(wready),
      .out_data_o({wdata, wstrb})
  );
  shell_crossing #(
      .Width (16),
      .Stages(2)
  ) u_b_crossing (
      .clk_i(clk_main_a0),
      .rst_i(rst_q),
      .in_valid_i(bvalid),
      .in_ready_o(bready),
      .in_data_i(bid),
      .out_valid_o(cl_sh_dma_pcis_bvalid),
      .out_ready_i(sh_cl_dma_pcis_bready),
      .out_data_o(cl_sh_dma_pcis_bid)
  );
  shell_crossing #(
      .Width (16 + 19 + 8 + 3),
      .Stages(2)
  ) u_ar_crossing (
      .clk_i(clk_main_a0),
      .rst_i(rst_q),
      .in_valid_i(sh_cl_dma_pcis_arvalid),
      .in_ready_o(cl_sh_dma_pcis_arready),
      .in_data_i({
        sh_cl_dma_pcis_arid,
        sh_cl_dma_pcis_araddr[18:0],
        sh_cl_dma_pcis_arlen,
        sh_cl_dma_pcis_arsize
      }),
      .out_valid_o(arvalid),
      .out_ready_i(arready),
      .out_data_o({arid, araddr, arlen, arsize})
  );
  shell_crossing #(
      .Width (16 + 512 + 1),
      .Stages(2)
  ) u_r_crossing (
      .clk_i(clk_main_a0),
      .rst_i(rst_q),
      .in_valid_i(rvalid),
      .in_ready_o(rready),
      .in_data_i({rid, rdata, rlast}),
      .out_valid_o(cl_sh_dma_pcis_rvalid),
      .out_ready_i(sh_cl_dma_pcis_rready),
      .out_data_o({cl_sh_dma_pcis_rid, cl_sh_dma_pcis_rdata, cl_sh_dma_pcis_rlast})
  );

  card u_card (
      .clk_i(clk_main_a0),
      .rst_i(rst_q),
      .clear_i(clear_q),
      .engine_clk_i(engine_clk),
      .emulated_i(1'b0),
      .sensors_i(shell_pkg::sensors_t'{has_power: 1'b1, power: power_q, default: '0}),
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
      .axi_awvalid_i(awvalid),
      .axi_awready_o(awready),
      .axi_awid_i(awid),
      .axi_awaddr_i(awaddr),
      .axi_awlen_i(awlen),
      .axi_awsize_i(awsize),
      .axi_wvalid_i(wvalid),
      .axi_wready_o(wready),
      .axi_wdata_i(wdata),
      .axi_wstrb_i(wstrb),
      .axi_bvalid_o(bvalid),
      .axi_bready_i(bready),
      .axi_bid_o(bid),
      .axi_arvalid_i(arvalid),
      .axi_arready_o(arready),
      .axi_arid_i(arid),
      .axi_araddr_i(araddr),
      .axi_arlen_i(arlen),
      .axi_arsize_i(arsize),
      .axi_rvalid_o(rvalid),
      .axi_rready_i(rready),
      .axi_rid_o(rid),
      .axi_rdata_o(rdata),
      .axi_rlast_o(rlast),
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
