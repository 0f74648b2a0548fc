// Offers each beat to the one sink that serves its engine, and drops a beat that none serves.
module shell_splitter
  import shell_stream_pkg::*;
#(
    parameter int unsigned Sinks = 2,
    parameter logic [Sinks-1:0][31:0] Served = 64'h2_0000_0001  // A bit for each engine.
) (
    input logic clk_i,
    input logic rst_i,

    input  logic               in_valid_i,
    output logic               in_ready_o,
    input  dealt_t             in_dealt_i,
    output logic   [Sinks-1:0] out_valid_o,
    input  logic   [Sinks-1:0] out_ready_i,
    output dealt_t             out_dealt_o
);
  logic [Sinks-1:0] wanted, chosen;
  logic valid;

  always_comb begin
    for (int sink = 0; sink < Sinks; sink++) wanted[sink] = Served[sink][in_dealt_i.engine];
  end

  shell_skid #(
      .Width(Sinks + $bits(dealt_t))
  ) u_chosen (
      .in_data_i  ({wanted, in_dealt_i}),
      .out_valid_o(valid),
      .out_ready_i((chosen & ~out_ready_i) == '0),
      .out_data_o ({chosen, out_dealt_o}),
      .*
  );

  assign out_valid_o = valid ? chosen : '0;

`ifdef FORMAL
  `include "shell_splitter.svh"
`endif
endmodule
