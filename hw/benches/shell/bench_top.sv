// A card under the port names that cocotbext-axi looks for, with two ways into its RAMs.
module bench_top (
    input  logic clk,
    input  logic rst,
    input  logic clear,
    input  logic engine_clk,
    output logic active,
    input  logic inspect,     // On its rising edge, `dirty` says whether any RAM holds a 1.
    output logic dirty,
    input  logic [2:0] flip,  // Flips a bit of engine 0's request, its reply, or die 0's digester.
    input  logic axil_awvalid,
    input  logic [11:0] axil_awaddr,
    input  logic axil_wvalid,
    input  logic [31:0] axil_wdata,
    input  logic [3:0] axil_wstrb,
    input  logic axil_bready,
    input  logic axil_arvalid,
    input  logic [11:0] axil_araddr,
    input  logic axil_rready,
    output logic axil_awready,
    output logic axil_wready,
    output logic axil_bvalid,
    output logic axil_arready,
    output logic axil_rvalid,
    output logic [31:0] axil_rdata,
    input  logic axi_awvalid,
    input  logic [15:0] axi_awid,
    input  logic [18:0] axi_awaddr,
    input  logic [7:0] axi_awlen,
    input  logic [2:0] axi_awsize,
    input  logic axi_wvalid,
    input  logic [511:0] axi_wdata,
    input  logic [63:0] axi_wstrb,
    input  logic axi_bready,
    input  logic axi_arvalid,
    input  logic [15:0] axi_arid,
    input  logic [18:0] axi_araddr,
    input  logic [7:0] axi_arlen,
    input  logic [2:0] axi_arsize,
    input  logic axi_rready,
    output logic axi_awready,
    output logic axi_wready,
    output logic axi_bvalid,
    output logic [15:0] axi_bid,
    output logic axi_arready,
    output logic axi_rvalid,
    output logic [15:0] axi_rid,
    output logic [511:0] axi_rdata,
    output logic axi_rlast,
    input  logic ring_awready,
    input  logic ring_wready,
    input  logic ring_bvalid,
    input  logic [1:0] ring_bresp,
    output logic ring_awvalid,
    output logic [63:0] ring_awaddr,
    output logic ring_wvalid,
    output logic [511:0] ring_wdata,
    input  logic [1:0] axi_awburst,
    input  logic [1:0] axi_arburst,
    input  logic axi_wlast,
    input  logic ring_bid,
    output logic ring_awid,
    output logic [7:0] ring_awlen,
    output logic [2:0] ring_awsize,
    output logic [1:0] ring_awburst,
    output logic ring_wlast,
    output logic ring_bready
);
  card u_card (
      .clk_i(clk),
      .rst_i(rst),
      .clear_i(clear),
      .engine_clk_i(engine_clk),
      .emulated_i(1'b0),
      .sensors_i('0),
      .active_o(active),
      .axil_awvalid_i(axil_awvalid),
      .axil_awaddr_i(axil_awaddr),
      .axil_wvalid_i(axil_wvalid),
      .axil_wdata_i(axil_wdata),
      .axil_wstrb_i(axil_wstrb),
      .axil_bready_i(axil_bready),
      .axil_arvalid_i(axil_arvalid),
      .axil_araddr_i(axil_araddr),
      .axil_rready_i(axil_rready),
      .axil_awready_o(axil_awready),
      .axil_wready_o(axil_wready),
      .axil_bvalid_o(axil_bvalid),
      .axil_arready_o(axil_arready),
      .axil_rvalid_o(axil_rvalid),
      .axil_rdata_o(axil_rdata),
      .axi_awvalid_i(axi_awvalid),
      .axi_awid_i(axi_awid),
      .axi_awaddr_i(axi_awaddr),
      .axi_awlen_i(axi_awlen),
      .axi_awsize_i(axi_awsize),
      .axi_wvalid_i(axi_wvalid),
      .axi_wdata_i(axi_wdata),
      .axi_wstrb_i(axi_wstrb),
      .axi_bready_i(axi_bready),
      .axi_arvalid_i(axi_arvalid),
      .axi_arid_i(axi_arid),
      .axi_araddr_i(axi_araddr),
      .axi_arlen_i(axi_arlen),
      .axi_arsize_i(axi_arsize),
      .axi_rready_i(axi_rready),
      .axi_awready_o(axi_awready),
      .axi_wready_o(axi_wready),
      .axi_bvalid_o(axi_bvalid),
      .axi_bid_o(axi_bid),
      .axi_arready_o(axi_arready),
      .axi_rvalid_o(axi_rvalid),
      .axi_rid_o(axi_rid),
      .axi_rdata_o(axi_rdata),
      .axi_rlast_o(axi_rlast),
      .ring_awready_i(ring_awready),
      .ring_wready_i(ring_wready),
      .ring_bvalid_i(ring_bvalid),
      .ring_bresp_i(ring_bresp),
      .ring_awvalid_o(ring_awvalid),
      .ring_awaddr_o(ring_awaddr),
      .ring_wvalid_o(ring_wvalid),
      .ring_wdata_o(ring_wdata)
  );

  assign {ring_awid, ring_awlen, ring_awsize, ring_awburst} = {1'b0, 8'd0, 3'd6, 2'b01};
  assign {ring_wlast, ring_bready} = '1;

`define DIE(die) u_card.u_shell.u_fabric.gen_dies[die].u_die
`define SLOT(die, engine, kind, slot) \
  `DIE(die).gen_channels[engine].u_channel.kind.gen_slots[slot].gen_ram.u_ram.rows
`define DIGESTER(die, twin) `DIE(die).gen_digester.u_digester.gen_twins[twin].u_digester.u_reply.rows
`define SCAN(rows) for (int row = 0; row < $size(rows); row++) if (rows[row] != '0) dirty = 1'b1;
`define SCAN_ENGINE(die, engine) \
  `SCAN(`SLOT(die, engine, u_requests, 0)) `SCAN(`SLOT(die, engine, u_requests, 1)) \
  `SCAN(`SLOT(die, engine, u_replies, 0)) `SCAN(`SLOT(die, engine, u_replies, 1))

  always @(posedge inspect) begin
    dirty = 1'b0;
    `SCAN(u_card.u_shell.u_request_ring.u_ram.rows)
    `SCAN(u_card.u_shell.u_reply_ring.u_ram.rows)
    `SCAN(`DIE(0).gen_gatherer.u_gatherer.u_reply.rows)
    `SCAN(`DIE(1).gen_gatherer.u_gatherer.u_reply.rows)
    `SCAN(`DIGESTER(0, 0))
    `SCAN(`DIGESTER(0, 1))
    `SCAN(`DIGESTER(1, 0))
    `SCAN(`DIGESTER(1, 1))
    `SCAN_ENGINE(0, 0)
    `SCAN_ENGINE(0, 1)
    `SCAN_ENGINE(1, 0)
  end

  always @(posedge engine_clk) begin
    if (flip[0]) `SLOT(0, 0, u_requests, 1) [20] <= `SLOT(0, 0, u_requests, 1) [20] ^ 33'h100;
    if (flip[1]) `SLOT(0, 0, u_replies, 0) [20] <= `SLOT(0, 0, u_replies, 0) [20] ^ 33'h100;
    if (flip[2]) `DIGESTER(0, 0) [400] <= `DIGESTER(0, 0) [400] ^ 33'h100;
  end
endmodule
