// One DSP: sum = addend + wide * narrow, modulo 2^SumBits. The registers stand where a DSP48E2 has
// its A, B, M and P stages. The factors come in cycle 0, the addend in cycle 2, the sum in cycle 3.
module prime_tile #(
    parameter int unsigned WideBits   = 27,
    parameter int unsigned NarrowBits = 18,
    parameter int unsigned SumBits    = 46,
    parameter bit          HasAddend  = 1'b1
) (
    input  logic                         clk_i,
    input  logic signed [  WideBits-1:0] wide_i,
    input  logic signed [NarrowBits-1:0] narrow_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic signed [   SumBits-1:0] addend_i,  // only with HasAddend
    // verilator lint_on UNUSEDSIGNAL
    output logic signed [   SumBits-1:0] sum_o
);
  localparam int unsigned ProductBits =
      WideBits + NarrowBits < SumBits ? WideBits + NarrowBits : SumBits;

  if (WideBits > 27 || NarrowBits > 18 || SumBits > 48) begin : g_check
    $error("a DSP multiplies 27 bits by 18, and adds 48");
  end

  logic signed [WideBits-1:0] wide_q;
  logic signed [NarrowBits-1:0] narrow_q;
  logic signed [ProductBits-1:0] product_q;

  always_ff @(posedge clk_i) begin
    wide_q <= wide_i;
    narrow_q <= narrow_i;
    product_q <= ProductBits'(wide_q) * ProductBits'(narrow_q);
    sum_o <= HasAddend ? addend_i + SumBits'(product_q) : SumBits'(product_q);
  end
endmodule
