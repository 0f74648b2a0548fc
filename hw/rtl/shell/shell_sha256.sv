// SHA-256 (FIPS 180-4) of a message that is already padded, at 138 cycles for a block.
//
// A step takes two cycles: one for trees of carry-save adders, and one for the carry chains. Step t
// makes word t of the schedule and runs round t - 1. Steps 65 to 68 add the block's result to the
// hash through the rounds' own adders, two words at a time.
module shell_sha256 (
    input logic clk_i,
    input logic clear_i,  // Begins a message.

    input  logic             valid_i,
    output logic             ready_o,  // When this is high between blocks, hash_o is final.
    input  logic [31:0]      word_i,
    output logic [7:0][31:0] hash_o
);
  typedef logic [31:0] word_t;
  typedef struct packed {word_t sum, carries;} pair_t;

  localparam word_t Initial[8] = '{
      32'h6a09e667, 32'hbb67ae85, 32'h3c6ef372, 32'ha54ff53a,
      32'h510e527f, 32'h9b05688c, 32'h1f83d9ab, 32'h5be0cd19
  };
  localparam word_t Rounds[64] = '{
      32'h428a2f98, 32'h71374491, 32'hb5c0fbcf, 32'he9b5dba5,
      32'h3956c25b, 32'h59f111f1, 32'h923f82a4, 32'hab1c5ed5,
      32'hd807aa98, 32'h12835b01, 32'h243185be, 32'h550c7dc3,
      32'h72be5d74, 32'h80deb1fe, 32'h9bdc06a7, 32'hc19bf174,
      32'he49b69c1, 32'hefbe4786, 32'h0fc19dc6, 32'h240ca1cc,
      32'h2de92c6f, 32'h4a7484aa, 32'h5cb0a9dc, 32'h76f988da,
      32'h983e5152, 32'ha831c66d, 32'hb00327c8, 32'hbf597fc7,
      32'hc6e00bf3, 32'hd5a79147, 32'h06ca6351, 32'h14292967,
      32'h27b70a85, 32'h2e1b2138, 32'h4d2c6dfc, 32'h53380d13,
      32'h650a7354, 32'h766a0abb, 32'h81c2c92e, 32'h92722c85,
      32'ha2bfe8a1, 32'ha81a664b, 32'hc24b8b70, 32'hc76c51a3,
      32'hd192e819, 32'hd6990624, 32'hf40e3585, 32'h106aa070,
      32'h19a4c116, 32'h1e376c08, 32'h2748774c, 32'h34b0bcb5,
      32'h391c0cb3, 32'h4ed8aa4a, 32'h5b9cca4f, 32'h682e6ff3,
      32'h748f82ee, 32'h78a5636f, 32'h84c87814, 32'h8cc70208,
      32'h90befffa, 32'ha4506ceb, 32'hbef9a3f7, 32'hc67178f2
  };

  function automatic word_t rotate(word_t x, int by);
    return x >> by | x << (32 - by);
  endfunction

  function automatic word_t majority(word_t x, word_t y, word_t z);
    return x & y | x & z | y & z;
  endfunction

  function automatic pair_t add(pair_t two, word_t third);
    return {two.sum ^ two.carries ^ third, majority(two.sum, two.carries, third) << 1};
  endfunction

  word_t state_q[8], hash_q[8], schedule_q[16], constant_q;
  pair_t a_q, e_q, w_q;
  logic [6:0] step_q;
  logic adding_q, taking_q, moving_q, folding_q;

  assign ready_o = taking_q && !adding_q;
  always_comb for (int i = 0; i < 8; i++) hash_o[i] = hash_q[i];

  always_ff @(posedge clk_i) begin
    adding_q <= !adding_q && (valid_i || !taking_q);
    if (!adding_q && (valid_i || !taking_q)) begin : compress
      word_t a, e, early, late, choice;
      pair_t shared, own;
      {a, e, early, late} = {state_q[0], state_q[4], schedule_q[14], schedule_q[1]};
      choice = e & state_q[5] | ~e & state_q[6];
      shared = add({state_q[7], constant_q}, schedule_q[0]);
      shared = add(shared, rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25));
      own = {rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22), majority(a, state_q[1], state_q[2])};
      own = add(own, choice);
      a_q <= folding_q ? {state_q[3], hash_q[3]} : add(add(shared, own.sum), own.carries);
      e_q <= folding_q ? {state_q[7], hash_q[7]} : add(add(shared, choice), state_q[3]);
      own = add({schedule_q[15], schedule_q[6]}, rotate(early, 7) ^ rotate(early, 18) ^ early >> 3);
      own = add(own, rotate(late, 17) ^ rotate(late, 19) ^ late >> 10);
      w_q <= taking_q ? {word_i, 32'd0} : own;
    end

    if (adding_q) begin
      constant_q <= Rounds[step_q[5:0]];
      schedule_q[0] <= w_q.sum + w_q.carries;
      for (int i = 1; i < 16; i++) schedule_q[i] <= schedule_q[i-1];
      if (moving_q) begin
        for (int i = 1; i < 8; i++) state_q[i] <= state_q[i-1];
        {state_q[0], state_q[4]} <= {a_q.sum + a_q.carries, e_q.sum + e_q.carries};
      end
      if (folding_q) begin
        for (int i = 1; i < 8; i++) hash_q[i] <= hash_q[i-1];
        {hash_q[0], hash_q[4]} <= {a_q.sum + a_q.carries, e_q.sum + e_q.carries};
      end
      step_q   <= 7'(shell_stream_pkg::increment(20'(step_q)));
      moving_q <= 1'b1;
      if (step_q == 7'd15) taking_q <= 1'b0;
      if (step_q == 7'd64) folding_q <= 1'b1;
    end

    if (clear_i || (adding_q && step_q == 7'd68)) begin
      {step_q, adding_q, moving_q, folding_q} <= '0;
      taking_q <= 1'b1;
    end
    if (clear_i) for (int i = 0; i < 8; i++) {state_q[i], hash_q[i]} <= {2{Initial[i]}};
  end
endmodule
