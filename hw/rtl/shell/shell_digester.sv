// Replaces each reply that has a recipe by what the recipe makes of it: copies of its words, and
// SHA-256 digests of them. Other replies pass through. Any recipe at all comes to an end.
module shell_digester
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
  typedef enum logic [3:0] {
    Idle,
    Pass,
    Store,
    Fetch,
    Choose,
    Read,
    Copy,
    Hash,
    Settle,
    PutDigest,
    PutCycles,
    PutOutcome,
    Wipe
  } state_e;

  state_e state_q;
  logic [AddrBits-1:0] write_addr_q, last_q;
  logic [8:0] counter_q;  // The address of the next step.
  logic [1:0] waited_q;  // A read's progress through the RAM.
  logic [2:0] digit_q;  // The word of the digest to put next.
  logic [31:0] word_q, cycles_q;
  logic [23:0] carry_q;
  logic primed_q;  // A message's first word only fills carry_q.
  logic answering_q;  // Low during the wipe that follows a reset.
  logic odd_q, clear_q;
  step_t step_q;
  outcome_t outcome_q;

  head_t head;
  logic [32:0] stored;
  logic [7:0][31:0] hash;
  logic [31:0] swapped, ordered;
  logic [19:0] address;
  logic [AddrBits-1:0] next_addr;
  logic reads, arrived, hash_ready, valid, ready;
  beat_t beat;

  assign head = in_beat_i.word;
  assign address = 20'(step_q.address);
  assign next_addr = AddrBits'(increment(20'(write_addr_q)));
  assign reads = state_q inside {Fetch, Read};
  assign arrived = waited_q[1];
  assign swapped = {stored[7:0], stored[15:8], stored[23:16], stored[31:24]};
  assign ordered = step_q.swaps ? swapped : stored[31:0];
  assign in_ready_o = state_q == Store || (state_q == Pass && ready);

  shell_ram #(
      .AddrBits(AddrBits),
      .LaneBits(33)
  ) u_reply (
      .clk_i,
      .write_i(state_q == Wipe || (state_q == Store && in_valid_i)),
      .write_addr_i(write_addr_q),
      .write_data_i(state_q == Wipe ? '0 : {^in_beat_i.word, in_beat_i.word}),
      .advance_i(reads),
      .read_addr_i(state_q == Fetch ? AddrBits'(counter_q) : AddrBits'(step_q.address)),
      .read_data_o(stored)
  );

  shell_sha256 u_sha256 (
      .clk_i,
      .clear_i(clear_q),
      .valid_i(state_q == Hash),
      .ready_o(hash_ready),
      .word_i (word_q),
      .hash_o (hash)
  );

  always_comb begin
    valid = state_q inside {Copy, PutDigest, PutCycles, PutOutcome};
    case (state_q)
      Pass: {valid, beat} = {in_valid_i, in_beat_i};
      PutOutcome: beat = {1'b1, outcome_q};
      default: beat = {1'b0, word_q};
    endcase
  end

  shell_skid u_out (
      .in_valid_i(valid),
      .in_ready_o(ready),
      .in_data_i (beat),
      .out_data_o(out_beat_o),
      .*
  );

  always_ff @(posedge clk_i) begin
    waited_q <= reads && !arrived ? {waited_q[0], 1'b1} : '0;
    odd_q <= reads && arrived && ^stored;
    if (odd_q) outcome_q.damaged <= 1'b1;
    clear_q <= state_q inside {Store, Wipe} || (state_q == PutDigest && ready && digit_q == '0);

    case (state_q)
      Idle: if (in_valid_i) state_q <= head.recipe ? Store : Pass;
      Pass: if (in_valid_i && ready && in_beat_i.last) state_q <= Idle;
      Store:
      if (in_valid_i) begin
        {cycles_q, outcome_q} <= {outcome_q, in_beat_i.word};
        {counter_q, answering_q, primed_q, digit_q} <= {9'd2, 1'b1, 4'd0};
        last_q <= write_addr_q;
        write_addr_q <= in_beat_i.last ? '0 : next_addr;
        if (in_beat_i.last) state_q <= Fetch;
      end
      Fetch:
      if (arrived) begin
        step_q <= stored[31:0];
        counter_q <= 9'(increment(20'(counter_q)));
        state_q <= Choose;
      end
      Choose:
      if (step_q.words != '0) state_q <= Read;
      else if (step_q.finishes) state_q <= Settle;
      else if (step_q.more && counter_q != '0) state_q <= Fetch;
      else state_q <= Wipe;
      Read:
      if (arrived) begin
        step_q.words <= 12'(decrement(20'(step_q.words)));
        step_q.address <= 12'(step_q.descends ? decrement(address) : increment(address));
        word_q <= 32'({carry_q, ordered} >> 8 * step_q.carried);
        if (step_q.hashes) {carry_q, primed_q} <= {ordered[23:0], 1'b1};
        state_q <= !step_q.hashes ? Copy : primed_q ? Hash : Choose;
      end
      Copy: if (ready) state_q <= Choose;
      Hash: if (hash_ready) state_q <= step_q.words != '0 ? Read : Choose;
      Settle:
      if (hash_ready) begin
        {word_q, digit_q} <= {hash[digit_q], 3'(increment(20'(digit_q)))};
        state_q <= PutDigest;
      end
      PutDigest:
      if (ready) begin
        if (digit_q == '0) {step_q.finishes, primed_q} <= '0;
        state_q <= digit_q == '0 ? Choose : Settle;
      end
      PutCycles: if (ready) state_q <= PutOutcome;
      PutOutcome: if (ready) state_q <= Idle;
      default: begin
        {carry_q, word_q} <= {24'd0, cycles_q};
        write_addr_q <= write_addr_q == last_q ? '0 : next_addr;
        if (write_addr_q == last_q) state_q <= answering_q ? PutCycles : Idle;
      end
    endcase

    if (rst_i) begin
      state_q <= Wipe;
      {write_addr_q, answering_q} <= '0;
      last_q <= '1;
    end
  end

  logic unused_fields;
  assign unused_fields = ^{head.last, head.unused_12, step_q.unused_30};
endmodule
