// The quotient of a Montgomery step of two digits: sum * inverse + offset, modulo 2^34. The sum
// comes as its two lowest columns, and the quotient leaves five cycles later, as two signed digits:
// 2^16 is taken from the lower, and the offset makes up for that.
module prime_quotient
  import prime_isa_pkg::*;
  import prime_pkg::*;
(
    input  logic                     clk_i,
    input  digit_t [            1:0] inverse_i,
    input  digit_t [            1:0] offset_i,
    input  logic   [2*DigitBits-1:0] column0_i,
    input  digit_t                   column1_i,
    output digit_t [            1:0] quotient_o
);
  digit_t digit0_q, digit1_q, late_digit1_q, middle, high;
  digit_t [1:0] low, low_q;

  always_ff @(posedge clk_i) begin
    digit0_q <= column0_i[0+:DigitBits];
    digit1_q <= column0_i[DigitBits+:DigitBits] + column1_i;
    late_digit1_q <= digit1_q;
    low_q <= {low_q[0], !low[0][DigitBits-1], low[0][DigitBits-2:0]};
  end

  prime_tile #(
      .WideBits(DigitBits + 1),
      .SumBits (2 * DigitBits)
  ) u_low (
      .clk_i,
      .wide_i({1'b0, inverse_i[0]}),
      .narrow_i({1'b0, column0_i[0+:DigitBits]}),
      .addend_i(offset_i),
      .sum_o(low)
  );

  prime_tile #(
      .WideBits(DigitBits),
      .NarrowBits(DigitBits),
      .SumBits(DigitBits)
  ) u_middle (
      .clk_i,
      .wide_i(inverse_i[1]),
      .narrow_i(digit0_q),
      .addend_i(low[1]),
      .sum_o(middle)
  );

  prime_tile #(
      .WideBits(DigitBits),
      .NarrowBits(DigitBits),
      .SumBits(DigitBits)
  ) u_high (
      .clk_i,
      .wide_i(inverse_i[0]),
      .narrow_i(late_digit1_q),
      .addend_i(middle),
      .sum_o(high)
  );

  assign quotient_o = {high, low_q[1]};
endmodule
