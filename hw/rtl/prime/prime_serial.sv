// Azzouzi et al.'s MMM core: Montgomery multiplication in radix 2^32, on two word multipliers.
//
// Each round adds one word of a times b, and then the multiple of p that clears the lowest word.
// The words stream through at one a cycle. The second multiplier finds that multiple's quotient
// too.
//
// a * b / 2^(32 Words) modulo p is on result_o serial_latency(Width) cycles after start_i, which may
// then come again. In any other cycle result_o means nothing, and a cycle later the unit has
// forgotten the operands.
module prime_serial
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter int unsigned Width   = 273,
    parameter int unsigned Address = 0     // of -1/p and then p in the image
) (
    input  logic                    clk_i,
    input  logic                    rst_i,
    input  image_word_t             image_i,
    input  logic                    start_i,
    input  logic        [Width-1:0] a_i,
    input  logic        [Width-1:0] b_i,
    output logic        [Width-1:0] result_o
);
  localparam int unsigned Words = serial_word_count(Width);
  localparam int unsigned ModulusWords = Words - 1;
  // A round's phases. Word j of b is fetched in phase j, and its sum h is ready in phase j + 5.
  localparam int unsigned Phases = Words + SerialIdlePhases;
  localparam int unsigned QuotientAsked = 5;
  localparam int unsigned QuotientKnown = QuotientAsked + 3;
  localparam int unsigned FirstSum = SerialLead + 2;  // word j of the new sum follows by j
  // The new sum waits for the next round, which takes its word j in phase j + 4.
  localparam int unsigned SumQueue = Phases + 4 - FirstSum;

  if (Phases < SerialLead) begin : g_check
    $error("the operands are too narrow to fill a round");
  end

  word_t [ModulusWords:0] constants;

  prime_table #(
      .Address(Address),
      .Count(1 + ModulusWords),
      .Bits(WordBits)
  ) u_constants (
      .clk_i,
      .image_i,
      .entries_o(constants)
  );

  // Both are one-hot, and zero when idle. round_q[i + 1] is high while round i's sum comes out.
  logic [Phases-1:0] phase_q;
  logic [Words:0] round_q;
  logic finished, sum_word;
  word_t [Words-1:0] a_q, b_q, result_q;

  assign finished = round_q[Words] && phase_q[SerialLead-1];

  always_ff @(posedge clk_i) begin
    phase_q <= {phase_q[Phases-2:0], phase_q[Phases-1]};
    if (phase_q[SerialLead-1]) round_q <= round_q << 1;
    if (phase_q[Phases-1]) a_q <= a_q >> WordBits;
    if (rst_i || (finished && !start_i)) begin
      {phase_q, round_q, a_q, b_q} <= '0;
    end else if (start_i) begin
      phase_q <= 1;
      round_q <= 1;
      a_q <= (Words * WordBits)'(a_i);
      b_q <= (Words * WordBits)'(b_i);
    end
  end

  word_t b_word, constant_word;

  always_comb begin
    b_word = '0;
    for (int j = 0; j < Words; j++) b_word |= phase_q[j] ? b_q[j] : '0;
    // A word fetched in the last cycle would meet the next product's a.
    if (Words >= SerialLead && finished) b_word = '0;
    sum_word = 1'b0;
    for (int j = 0; j < Words; j++) sum_word |= phase_q[(FirstSum+j)%Phases];
    constant_word = phase_q[QuotientAsked-1] ? constants[0] : '0;
    for (int j = 0; j < ModulusWords; j++) begin
      constant_word |= phase_q[(QuotientKnown+j)%Phases] ? constants[1+j] : '0;
    end
  end

  word_t b_word_q, constant_q, quotient_q, h_q, h_carry_q, h_late, s_q, s_carry_q;
  word_t [SumQueue-1:0] s_queue_q;
  logic [2*WordBits-1:0] partial, second, multiple_q;

  prime_word_product u_first (
      .clk_i,
      .a_i(a_q[0]),
      .b_i(b_word_q),
      .product_o(partial)
  );

  prime_word_product u_second (
      .clk_i,
      .a_i(phase_q[QuotientAsked] ? h_q : quotient_q),
      .b_i(constant_q),
      .product_o(second)
  );

  prime_delay #(
      .Bits  (WordBits),
      .Cycles(SerialLead - QuotientAsked)
  ) u_h (
      .clk_i,
      .data_i(h_q),
      .data_o(h_late)
  );

  // Zero words follow each round's last, so the carries empty themselves.
  always_ff @(posedge clk_i) begin
    b_word_q <= b_word;
    constant_q <= constant_word;
    {h_carry_q, h_q} <= partial + (2 * WordBits)'(s_queue_q[SumQueue-1]) + (2 * WordBits)'(h_carry_q);
    if (phase_q[QuotientKnown]) quotient_q <= second[WordBits-1:0];
    multiple_q <= phase_q[QuotientKnown] ? '0 : second;
    {s_carry_q, s_q} <= multiple_q + (2 * WordBits)'(h_late) + (2 * WordBits)'(s_carry_q);
    s_queue_q <= {s_queue_q[SumQueue-2:0], round_q[Words-1:1] != 0 ? s_q : '0};
    if (!round_q[Words]) result_q <= '0;
    else if (sum_word) result_q <= {s_q, result_q[Words-1:1]};
    if (rst_i) quotient_q <= '0;
  end

  assign result_o = Width'(result_q);
endmodule
