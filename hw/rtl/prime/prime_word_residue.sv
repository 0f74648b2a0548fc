// The residue of a register's value that comes as words, from the lowest up. WordResidueLatency
// cycles after each word, it gives that of the words so far.
module prime_word_residue
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter int unsigned Width = 400
) (
    input  logic        clk_i,
    input  logic        valid_i,
    input  word_index_t index_i,
    input  word_t       word_i,
    output residue_t    residue_o
);
  localparam int unsigned Top = (Width - 1) / WordBits;
  localparam int unsigned TopBits = Width - Top * WordBits;

  logic [4:1] valid_q;  // each index is a cycle
  word_index_t [3:1] index_q;
  digit_t low_q;
  logic signed [DigitBits-1:0] high_q;
  logic signed [DigitBits+1:0] sum_q;
  residue_t folded_q, term_q, below_q;

  always_ff @(posedge clk_i) begin
    valid_q <= {valid_q[3:1], valid_i};
    index_q <= {index_q[2:1], index_i};
    {high_q, low_q} <= (2 * DigitBits)'(word_i);
    if (32'(index_i) == Top) {high_q, low_q} <= (2 * DigitBits)'(signed'(word_i[TopBits-1:0]));
    sum_q <= (DigitBits + 2)'(high_q) + signed'({2'b0, low_q});
    folded_q <= sum_q[DigitBits-1:0] + DigitBits'(signed'(sum_q[DigitBits+:2]));
    term_q <= folded_q;
    for (int unsigned w = 1; w <= Top; w++) begin
      if (32'(index_q[3]) == w) term_q <= rotated(folded_q, w * WordBits);
    end
    if (valid_q[4]) {residue_o, below_q} <= {2{residue_sum(term_q, below_q)}};
    if (valid_q[3] && index_q[3] == 0) below_q <= '0;
  end
endmodule
