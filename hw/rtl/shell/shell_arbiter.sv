// Merges streams, a whole frame at a time. It looks at one source in each idle cycle, in turn.
module shell_arbiter
  import shell_stream_pkg::*;
#(
    parameter int unsigned Sources = 2
) (
    input logic clk_i,
    input logic rst_i,

    input  logic  [Sources-1:0] in_valid_i,
    output logic  [Sources-1:0] in_ready_o,
    input  beat_t [Sources-1:0] in_beat_i,
    output logic                out_valid_o,
    input  logic                out_ready_i,
    output beat_t               out_beat_o
);
  logic [Sources-1:0] turn_q;  // One-hot.
  logic granted_q, valid, ready, ends;
  logic [Sources-1:0] ending;
  beat_t beat;

  always_comb begin
    beat = '0;
    for (int source = 0; source < Sources; source++) begin
      if (turn_q[source]) beat |= in_beat_i[source];
      ending[source] = in_beat_i[source].last;
    end
  end

  assign valid = (in_valid_i & turn_q) != '0;
  assign ends = (in_valid_i & turn_q & ending) != '0 && ready;
  assign in_ready_o = granted_q && ready ? turn_q : '0;

  always_ff @(posedge clk_i) begin
    granted_q <= granted_q ? !ends : valid;
    if (granted_q ? ends : !valid) turn_q <= turn_q << 1 | turn_q >> (Sources - 1);
    if (rst_i) {granted_q, turn_q} <= {1'b0, Sources'(1)};
  end

  shell_skid u_out (
      .in_valid_i(granted_q && valid),
      .in_ready_o(ready),
      .in_data_i (beat),
      .out_data_o(out_beat_o),
      .*
  );

`ifdef FORMAL
  `include "shell_arbiter.svh"
`endif
endmodule
