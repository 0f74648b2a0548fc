// Copies each line of the reply ring to the same place in a ring in host memory, as an AXI4 burst
// of one beat. When the session ends it finishes the write on offer, and begins no other.
module shell_host_writer
  import shell_pkg::*;
  import shell_stream_pkg::*;
#(
    parameter int unsigned LineBits = 11
) (
    input logic clk_i,
    input logic rst_i,
    input logic clearing_i,

    input  logic              enable_i,
    input  logic      [63:16] host_addr_i,
    input  position_t         written_i,
    output position_t         delivered_o,  // The lines that the host has acknowledged.
    output logic              refused_o,
    output logic              quiet_o,

    output logic                advance_o,
    output logic [LineBits-1:0] read_addr_o,
    input  logic [       511:0] read_data_i,

    output logic         ring_awvalid_o,
    input  logic         ring_awready_i,
    output logic [ 63:0] ring_awaddr_o,
    output logic         ring_wvalid_o,
    input  logic         ring_wready_i,
    output logic [511:0] ring_wdata_o,
    input  logic         ring_bvalid_i,   // Always accepted.
    input  logic [  1:0] ring_bresp_i
);
  localparam int unsigned AlignBits = $clog2(MaxRingBytes);

  logic [2:0] reading_q;  // One-hot: a line's way through the RAM.
  position_t copied_q;
  logic [5:0] begun_q, ended_q;  // At most 32 writes are under way.
  logic answered_q, failed_q, offering, begins;

  assign offering = ring_awvalid_o || ring_wvalid_o;
  assign begins = enable_i && !refused_o && reading_q == '0 && !offering &&
      copied_q != written_i && (begun_q ^ ended_q) != 6'd32;
  assign advance_o = reading_q[1:0] != '0;
  assign read_addr_o = copied_q[LineBits-1:0];
  assign quiet_o = reading_q == '0 && !offering && begun_q == ended_q;

  always_ff @(posedge clk_i) begin
    reading_q <= {reading_q[1:0], begins};
    if (ring_awready_i) ring_awvalid_o <= 1'b0;
    if (ring_wready_i) ring_wvalid_o <= 1'b0;
    if (reading_q[2] && !clearing_i) begin
      {ring_awvalid_o, ring_wvalid_o} <= '1;
      ring_awaddr_o <= {host_addr_i[63:AlignBits], AlignBits'({read_addr_o, 6'd0})};
      ring_wdata_o <= read_data_i;
      copied_q <= copied_q + 1'b1;
      begun_q <= begun_q + 1'b1;
    end

    // A response that outlives a reset of the bus belongs to no write that is counted.
    answered_q <= ring_bvalid_i;
    failed_q   <= ring_bresp_i != '0;
    if (answered_q && begun_q != ended_q) begin
      ended_q <= ended_q + 1'b1;
      if (failed_q) refused_o <= 1'b1;
      else if (!refused_o) delivered_o <= delivered_o + 1'b1;
    end

    if (clearing_i) {reading_q, copied_q, delivered_o, refused_o} <= '0;
    if (rst_i) {reading_q, ring_awvalid_o, ring_wvalid_o, begun_q, ended_q} <= '0;
  end

  logic unused_addr;
  assign unused_addr = ^host_addr_i[AlignBits-1:16];

`ifdef FORMAL
  `include "shell_host_writer.svh"
`endif
endmodule
