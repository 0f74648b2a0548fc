// What the assertions beside each module share. Only `make prove` reads them.
//
// Streams are checked by numbering their beats: the sender's must count up, and so must the
// receiver's. A module that never looks at what it carries then loses and repeats nothing.
`ifndef SHELL_PROOF
`define SHELL_PROOF

// A proof begins with a reset, and f_live is high in each later cycle that has none.
`define BEGINS_WITH(reset) \
  logic f_started = 1'b0, f_live, f_was_live = 1'b0; \
  assign f_live = f_started && !(reset); \
  always_ff @(posedge clk_i) {f_started, f_was_live} <= {1'b1, f_live}; \
  always_comb if (!f_started) assume (reset);

`define ALWAYS(condition) always_comb if (f_live) assert (condition);
`define GIVEN(condition) always_comb if (f_live) assume (condition);

// `name` is the value that `signal` had in the cycle before.
`define PAST(name, signal) \
  logic [$bits(signal)-1:0] name; \
  always_ff @(posedge clk_i) name <= signal;

// `name` counts the cycles with `step` since the last reset or `restart`.
`define COUNT(name, bits, step, restart = 1'b0) \
  logic [bits-1:0] name; \
  always_ff @(posedge clk_i) name <= !f_live || (restart) ? '0 : name + (bits)'(step);

// AXI's rule for a channel: an offer stands, unchanged, until it is taken. `check` is ALWAYS for an
// output and GIVEN for an input.
`define STANDS(check, name, valid, ready, data) \
  `PAST(name``_waited, (valid) && !(ready)) \
  `PAST(name``_offer, data) \
  `check(!f_was_live || !name``_waited || ((valid) && (data) == name``_offer))

// For the induction: shell_burst holds the bursts from number `first`, less `beats` beats.
`define BURSTS_FOLLOW(first, beats) \
  `ALWAYS(beats <= first[1:0] && (addressed || beats == '0)) \
  `ALWAYS(!addressed || u_burst.beat_id_o[2:0] == first) \
  `ALWAYS(!addressed || u_burst.left_q == 8'(first[1:0] - beats)) \
  `ALWAYS(!addressed || last == (u_burst.left_q == '0)) \
  logic [2:0] f_second, f_third; \
  assign f_second = first + 3'(addressed); \
  assign f_third = f_second + 3'(u_burst.valid); \
  `ALWAYS(!u_burst.valid || {u_burst.id[2:0], u_burst.len} == {f_second, 8'(f_second[1:0])}) \
  `ALWAYS(!u_burst.u_port.held_q || (u_burst.valid && u_burst.u_port.spare_q[32:30] == f_third)) \
  `ALWAYS(!u_burst.u_port.held_q || u_burst.u_port.spare_q[10:3] == 8'(f_third[1:0])) \
  `ALWAYS(f_begun == f_third + 3'(u_burst.u_port.held_q))

`endif
