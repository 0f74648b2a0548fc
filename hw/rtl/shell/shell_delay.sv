// A branch of the reset tree: registers that synthesis may neither merge with their twins nor fold
// into a shift register, since they are there to cover distance.
module shell_delay #(
    parameter int unsigned Stages = 1
) (
    input  logic              clk_i,
    input  logic              level_i,
    output logic [Stages-1:0] levels_o  // Bit n is n + 1 cycles late.
);
  (* keep = "true", shreg_extract = "no" *) logic [Stages-1:0] levels_q;

  always_ff @(posedge clk_i) levels_q <= Stages'({levels_q, level_i});
  assign levels_o = levels_q;
endmodule
