// Azzouzi et al.'s KARATSUBA core: a product in Fp2, in four turns of one MMM core and a last stage
// of additions. The turns give a0 b0, a1 b1, that times u^2, and (a0 + a1)(b0 + b1).
//
// The real halves come with valid_i, and the imaginary halves with it in the next cycle. Each half
// of the result, in two's complement, leaves KaratsubaCycles after the same half came.
module prime_karatsuba
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter int unsigned Width   = 273,
    parameter int unsigned Address = 0     // in the image: the MMM core's constants, then u^2
) (
    input  logic                    clk_i,
    input  logic                    rst_i,
    input  image_word_t             image_i,
    input  logic                    valid_i,
    input  logic        [Width-1:0] a_i,
    input  logic        [Width-1:0] b_i,
    output logic        [Width-1:0] result_o
);
  localparam int unsigned Turns = 4;
  localparam int unsigned TurnCycles = (KaratsubaCycles - 6) / Turns;
  localparam int unsigned BetaBits = (serial_word_count(Width) - 1) * WordBits;

  typedef logic [Width:0] sum_t;

  logic [BetaBits-1:0] beta;

  prime_table #(
      .Address(Address + serial_word_count(Width)),
      .Count(serial_word_count(Width) - 1),
      .Bits(WordBits)
  ) u_beta (
      .clk_i,
      .image_i,
      .entries_o(beta)
  );

  // Each event is a pulse, some cycles after the one before.
  logic first, second_q, start, done, last_q, real_due, imaginary_due_q;
  logic [1:0] turn_q;

  assign first = valid_i && !second_q;

  prime_timer #(
      .Cycles(serial_latency(Width))
  ) u_done (
      .clk_i,
      .rst_i,
      .start_i(start),
      .due_o  (done)
  );

  prime_timer #(
      .Cycles(TurnCycles - serial_latency(Width))
  ) u_start (
      .clk_i,
      .rst_i,
      .start_i(first || (done && !last_q)),
      .due_o  (start)
  );

  prime_timer #(
      .Cycles(KaratsubaCycles - 1 - Turns * TurnCycles)
  ) u_real (
      .clk_i,
      .rst_i,
      .start_i(done && last_q),
      .due_o  (real_due)
  );

  sum_t a0_q, a1_q, b0_q, b1_q, a_sum, b_sum, product, latest_q, low_q, plus_low, diagonal_q;
  logic [Width-1:0] real_q;
  // verilator lint_off UNUSEDSIGNAL
  sum_t not_imaginary;  // a result needs no extra bit
  // verilator lint_on UNUSEDSIGNAL

  prime_serial #(
      .Width  (Width + 1),
      .Address(Address)
  ) u_core (
      .clk_i,
      .rst_i,
      .image_i,
      .start_i(start),
      .a_i(turn_q[1] ? (turn_q[0] ? a_sum : latest_q) : (turn_q[0] ? a1_q : a0_q)),
      .b_i(turn_q[1] ? (turn_q[0] ? b_sum : sum_t'(beta)) : (turn_q[0] ? b1_q : b0_q)),
      .result_o(product)
  );

  // x - y is the complement of (the complement of x) + y.
  prime_adder #(
      .Bits(Width + 1)
  ) u_adders[3:0] (
      .clk_i,
      .a_i  ({a0_q, b0_q, latest_q, ~latest_q}),
      .b_i  ({a1_q, b1_q, low_q, diagonal_q}),
      .sum_o({a_sum, b_sum, plus_low, not_imaginary})
  );

  always_ff @(posedge clk_i) begin
    second_q <= first;
    if (first) {a0_q, b0_q} <= {sum_t'(a_i), sum_t'(b_i)};
    if (second_q) {a1_q, b1_q} <= {sum_t'(a_i), sum_t'(b_i)};
    if (done) begin
      latest_q <= product;
      turn_q   <= {^turn_q, !turn_q[0]};
    end
    if (start) begin
      last_q <= turn_q == 3;
      if (turn_q == 1) low_q <= latest_q;
      if (turn_q == 2) diagonal_q <= plus_low;
      if (turn_q == 3) real_q <= Width'(plus_low);
    end
    imaginary_due_q <= real_due;
    result_o <= real_due ? real_q : imaginary_due_q ? ~Width'(not_imaginary) : '0;
    if (rst_i || real_due) begin
      {a0_q, a1_q, b0_q, b1_q, latest_q, low_q, diagonal_q, real_q, turn_q} <= '0;
    end
  end
endmodule
