// A whole card: the shell and its engines. The emulator and every board instantiate this module.
// profile_pkg and profile_engine are written from the profile, by hw/builder/gateware.py.
module card
  import profile_pkg::*;
(
    input  logic clk_i,         // The bus's clock.
    input  logic rst_i,         // The bus's reset. Requests wait until it ends.
    input  logic clear_i,       // Ends the session, while the bus goes on answering.
    input  logic engine_clk_i,  // Of any phase, and less than 16 times as fast as clk_i.
    input  logic emulated_i,
    output logic active_o,      // Stays low when nothing but the counts of time would change.

    input logic [31:0] sensors_i,  // The register SENSORS, on the bus's clock.

    input  logic        axil_awvalid_i,
    output logic        axil_awready_o,
    input  logic [11:0] axil_awaddr_i,
    input  logic        axil_wvalid_i,
    output logic        axil_wready_o,
    input  logic [31:0] axil_wdata_i,
    input  logic [ 3:0] axil_wstrb_i,
    output logic        axil_bvalid_o,
    input  logic        axil_bready_i,
    input  logic        axil_arvalid_i,
    output logic        axil_arready_o,
    input  logic [11:0] axil_araddr_i,
    output logic        axil_rvalid_o,
    input  logic        axil_rready_i,
    output logic [31:0] axil_rdata_o,

    input  logic                   axi_awvalid_i,
    output logic                   axi_awready_o,
    input  logic [           15:0] axi_awid_i,
    input  logic [           18:0] axi_awaddr_i,
    input  logic [            7:0] axi_awlen_i,
    input  logic [            2:0] axi_awsize_i,
    input  logic                   axi_wvalid_i,
    output logic                   axi_wready_o,
    input  logic [8*DataBytes-1:0] axi_wdata_i,
    input  logic [  DataBytes-1:0] axi_wstrb_i,
    output logic                   axi_bvalid_o,
    input  logic                   axi_bready_i,
    output logic [           15:0] axi_bid_o,
    input  logic                   axi_arvalid_i,
    output logic                   axi_arready_o,
    input  logic [           15:0] axi_arid_i,
    input  logic [           18:0] axi_araddr_i,
    input  logic [            7:0] axi_arlen_i,
    input  logic [            2:0] axi_arsize_i,
    output logic                   axi_rvalid_o,
    input  logic                   axi_rready_i,
    output logic [           15:0] axi_rid_o,
    output logic [8*DataBytes-1:0] axi_rdata_o,
    output logic                   axi_rlast_o,

    // Writes to host memory: bursts of one whole beat, with id 0. Responses are always accepted.
    output logic                   ring_awvalid_o,
    input  logic                   ring_awready_i,
    output logic [           63:0] ring_awaddr_o,
    output logic                   ring_wvalid_o,
    input  logic                   ring_wready_i,
    output logic [8*DataBytes-1:0] ring_wdata_o,
    input  logic                   ring_bvalid_i,
    input  logic [            1:0] ring_bresp_i
);
  logic [Engines-1:0] engine_rst, program_we, start, continues, in_valid, in_ready, out_valid;
  logic [Engines-1:0] pairing, damaged, busy;
  logic [Engines-1:0][15:0] command;
  logic [Engines-1:0][19:0] program_addr;
  logic [Engines-1:0][31:0] program_data, in_data, out_data;

  shell #(
      .Engines(Engines),
      .Dies(Dies),
      .DieEngines(DieEngines),
      .Description(Description),
      .DataBytes(DataBytes),
      .RequestRingBytes(RequestRingBytes),
      .ReplyRingBytes(ReplyRingBytes),
      .Slots(Slots),
      .RequestSlotWords(RequestSlotWords),
      .ReplySlotWords(ReplySlotWords),
      .HostRing(HostRing),
      .Digests(Digests),
      .LeaseBits(LeaseBits)
  ) u_shell (
      .engine_rst_o(engine_rst),
      .program_we_o(program_we),
      .program_addr_o(program_addr),
      .program_data_o(program_data),
      .start_o(start),
      .command_o(command),
      .continues_o(continues),
      .in_valid_o(in_valid),
      .in_data_o(in_data),
      .in_ready_i(in_ready),
      .out_valid_i(out_valid),
      .out_data_i(out_data),
      .pairing_i(pairing),
      .damaged_i(damaged),
      .busy_i(busy),
      .*
  );

  for (genvar engine = 0; engine < Engines; engine++) begin : gen_engines
    profile_engine u_engine (
        .clk_i(engine_clk_i),
        .rst_i(engine_rst[engine]),
        .program_we_i(program_we[engine]),
        .program_addr_i(program_addr[engine]),
        .program_data_i(program_data[engine]),
        .start_i(start[engine]),
        .command_i(command[engine]),
        .continues_i(continues[engine]),
        .in_valid_i(in_valid[engine]),
        .in_data_i(in_data[engine]),
        .in_ready_o(in_ready[engine]),
        .out_valid_o(out_valid[engine]),
        .out_data_o(out_data[engine]),
        .pairing_o(pairing[engine]),
        .damaged_o(damaged[engine]),
        .busy_o(busy[engine])
    );
  end
endmodule
