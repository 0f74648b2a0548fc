// One field multiplier of the named Kind. A new kind is a module, and a branch here.
//
// start_i takes a_i and b_i, and is given only while ready_o. Each product comes a fixed time
// later, for the one cycle of valid_o. Eight cycles of clear_i abandon all work and leave no
// operand behind.
module binary_multiplier #(
    parameter int M = 163,
    parameter int Tap1 = 7,
    parameter int Tap2 = 6,
    parameter int Tap3 = 3,
    parameter logic [127:0] Kind = "malu",
    parameter int Digit = 4,
    parameter int Chunk = M,
    parameter bit Guarded = 1'b0
) (
    input  logic         clk_i,
    input  logic         clear_i,
    input  logic         start_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic         twin_i,   // a hint, which only "dmoci" takes
    // verilator lint_on UNUSEDSIGNAL
    input  logic [M-1:0] a_i,
    input  logic [M-1:0] b_i,
    output logic         ready_o,
    output logic         valid_o,
    output logic [M-1:0] product_o,
    output logic         damaged_o
);
  localparam bit Toeplitz =
      Kind == "tmvp-half" || Kind == "tmvp2" || Kind == "tmvp3" || Kind == "dmoci";

  if (Toeplitz && Tap2 != 0) begin : g_check
    $error("a Toeplitz multiplier needs a trinomial");
  end
  if (Guarded && Kind != "tmvp-half") begin : g_check_guard
    $error("only tmvp-half has a guard");
  end
  if (!Toeplitz) begin : g_unguarded
    assign damaged_o = 1'b0;
  end

  if (Kind == "tmvp-half") begin : g_tmvp_half
    // 612 -> 153 -> 39 -> 13. Thirteen products and their sum fill five LUTs to the last input.
    binary_toeplitz_multiplier #(
        .M(M), .Tap(Tap1), .Ways(2), .Splits(16'h4430), .Guarded(Guarded)
    ) u_multiplier (.*);
  end else if (Kind == "tmvp2" || Kind == "dmoci") begin : g_tmvp2
    // 306 -> 102 -> 34 -> 17 (Adikari et al., appendix A.1 and section 6).
    binary_toeplitz_multiplier #(
        .M(M), .Tap(Tap1), .Ways(4), .Splits(16'h3320), .Twin(Kind == "dmoci")
    ) u_multiplier (.*);
  end else if (Kind == "tmvp3") begin : g_tmvp3
    // 408 -> 136 -> 46 -> 16 -> 8 (Adikari et al., section 3.2).
    binary_toeplitz_multiplier #(.M(M), .Tap(Tap1), .Ways(3), .Splits(16'h3332)) u_multiplier (.*);
  end else if (Kind == "karatsuba") begin : g_karatsuba
    binary_karatsuba_multiplier #(.M(M), .Tap1(Tap1), .Tap2(Tap2), .Tap3(Tap3)) u_multiplier (.*);
  end else if (Kind == "malu") begin : g_malu
    binary_malu_multiplier #(
        .M(M), .Tap1(Tap1), .Tap2(Tap2), .Tap3(Tap3), .Digit(Digit)
    ) u_multiplier (.*);
  end else if (Kind == "shift-add" || Kind == "digit-serial") begin : g_digit
    binary_digit_multiplier #(
        .M(M), .Tap1(Tap1), .Tap2(Tap2), .Tap3(Tap3),
        .Digit(Digit), .Chunk(Chunk), .InPlace(Kind == "shift-add")
    ) u_multiplier (.*);
  end else begin : g_unknown
    $error("there is no multiplier of this Kind");
  end
endmodule
