// The product of two signed integers of about a limb, from six DSPs: each of b's two columns meets
// a's three digits in a cascade. The low limb leaves in cycle 6, and the rest in cycle 7.
module prime_block_product
  import prime_isa_pkg::*;
#(
    parameter int unsigned Bits = 50  // of a limb
) (
    input  logic                   clk_i,
    input  logic signed [Bits+1:0] a_i,
    input  logic signed [Bits+1:0] b_i,
    output logic        [Bits-1:0] low_o,
    output logic signed [Bits+3:0] high_o
);
  localparam int unsigned TopDigitBits = Bits + 2 - 2 * DigitBits;
  localparam int unsigned MiddleBits = Bits - ColumnBits;

  logic [DigitBits-1:0] digit1_q;
  logic [1:0][TopDigitBits-1:0] digit2_q;

  always_ff @(posedge clk_i) begin
    digit1_q <= a_i[DigitBits+:DigitBits];
    digit2_q <= {digit2_q[0], a_i[2*DigitBits+:TopDigitBits]};
  end

  for (genvar c = 0; c < 2; c++) begin : g_column
    localparam int unsigned WideBits = c == 0 ? ColumnBits + 1 : MiddleBits + 2;
    localparam int unsigned SumBits = WideBits + DigitBits;
    localparam int unsigned TopBits = WideBits + TopDigitBits;

    logic signed [WideBits-1:0] column0, column1_q, column2_q;
    logic signed [SumBits-1:0] sum0, sum1;
    logic signed [TopBits-1:0] top;  // the column's product is {top, low_q}, in cycle 5
    logic [DigitBits-1:0] lowest_q;
    logic [2*DigitBits-1:0] low_q;

    assign column0 = c == 0 ? WideBits'(b_i[ColumnBits-1:0]) : WideBits'(b_i >>> ColumnBits);

    always_ff @(posedge clk_i) begin
      column1_q <= column0;
      column2_q <= column1_q;
      lowest_q <= sum0[DigitBits-1:0];
      low_q <= {sum1[DigitBits-1:0], lowest_q};
    end

    prime_tile #(
        .WideBits (WideBits),
        .SumBits  (SumBits),
        .HasAddend(1'b0)
    ) u_tile0 (
        .clk_i,
        .wide_i(column0),
        .narrow_i({1'b0, a_i[DigitBits-1:0]}),
        .addend_i('0),
        .sum_o(sum0)
    );

    prime_tile #(
        .WideBits(WideBits),
        .SumBits (SumBits)
    ) u_tile1 (
        .clk_i,
        .wide_i(column1_q),
        .narrow_i({1'b0, digit1_q}),
        .addend_i(sum0 >>> DigitBits),
        .sum_o(sum1)
    );

    prime_tile #(
        .WideBits(WideBits),
        .NarrowBits(TopDigitBits),
        .SumBits(TopBits)
    ) u_tile2 (
        .clk_i,
        .wide_i(column2_q),
        .narrow_i(digit2_q[1]),
        .addend_i(TopBits'(sum1 >>> DigitBits)),
        .sum_o(top)
    );
  end

  logic [Bits-1:0] first;
  logic signed [ColumnBits+2:0] first_high_q;
  logic signed [Bits+3:0] second_high_q;
  logic carry_q;

  assign first = {g_column[0].top[Bits-2*DigitBits-1:0], g_column[0].low_q};

  always_ff @(posedge clk_i) begin
    {carry_q, low_o} <= {
      {1'b0, first[Bits-1:ColumnBits]} + {1'b0, g_column[1].low_q[MiddleBits-1:0]},
      first[ColumnBits-1:0]
    };
    first_high_q <= g_column[0].top[Bits-2*DigitBits+:ColumnBits+3];
    second_high_q <= {g_column[1].top, g_column[1].low_q[2*DigitBits-1:MiddleBits]};
    high_o <= second_high_q + (Bits + 4)'(first_high_q) + (Bits + 4)'(signed'({1'b0, carry_q}));
  end
endmodule
