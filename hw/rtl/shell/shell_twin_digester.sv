// Two digesters in step. Once they have differed, every reply is marked as damaged until a reset.
module shell_twin_digester
  import shell_pkg::*;
  import shell_stream_pkg::*;
#(
    parameter int unsigned AddrBits = 12
) (
    input logic clk_i,
    input logic rst_i,

    input  logic  in_valid_i,
    output logic  in_ready_o,
    input  beat_t in_beat_i,
    output logic  out_valid_o,
    input  logic  out_ready_i,
    output beat_t out_beat_o
);
  logic [1:0] ready, valid;
  beat_t [1:0] beat;
  logic differed_q;

  for (genvar n = 0; n < 2; n++) begin : gen_twins
    (* dont_touch = "yes" *)  // Or synthesis would merge the two.
    shell_digester #(
        .AddrBits(AddrBits)
    ) u_digester (
        .*,
        .in_ready_o (ready[n]),
        .out_valid_o(valid[n]),
        .out_beat_o (beat[n])
    );
  end

  always_ff @(posedge clk_i) begin
    differed_q <= !rst_i && (differed_q || ^ready || ^valid || (valid[0] && beat[0] != beat[1]));
  end

  assign {in_ready_o, out_valid_o} = {ready[0], valid[0]};
  assign out_beat_o = beat[0] | {1'b0, outcome_t'{damaged: differed_q && beat[0].last, default: '0}};
endmodule
