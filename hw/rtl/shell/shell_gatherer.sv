// Holds a short reply until it is whole. A digester gives its words out slowly, and would otherwise
// keep the stream that the dies share, and so all the other digesters, waiting. Long replies pass.
module shell_gatherer
  import shell_pkg::*;
  import shell_stream_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic  in_valid_i,
    output logic  in_ready_o,
    input  beat_t in_beat_i,
    output logic  out_valid_o,
    input  logic  out_ready_i,
    output beat_t out_beat_o
);
  localparam int unsigned AddrBits = 9;  // For 32 digests, with their statuses.

  typedef enum logic [2:0] {
    Idle,
    Store,
    Read,
    Arrive,
    Check,
    Put,
    Pass,
    Wipe
  } state_e;

  state_e state_q;
  logic [AddrBits-1:0] addr_q, next_addr, last_q;
  logic whole_q;  // A recipe may make more words than its HEAD says, and the rest then pass.
  logic at_last_q, odd_q, valid, ready;
  logic [32:0] stored;
  head_t head;
  beat_t beat;

  assign head = in_beat_i.word;
  assign next_addr = AddrBits'(increment(20'(addr_q)));
  assign in_ready_o = state_q == Store || (state_q == Pass && ready);

  // Each word is wiped as it is put.
  shell_ram #(
      .AddrBits(AddrBits),
      .LaneBits(33)
  ) u_reply (
      .clk_i,
      .write_i(state_q inside {Put, Wipe} || (state_q == Store && in_valid_i)),
      .write_addr_i(addr_q),
      .write_data_i(state_q == Store ? {^in_beat_i.word, in_beat_i.word} : '0),
      .advance_i(state_q inside {Read, Arrive}),
      .read_addr_i(addr_q),
      .read_data_o(stored)
  );

  always_comb begin
    {valid, beat} = {state_q == Put, whole_q && at_last_q, stored[31:0]};
    if (state_q == Pass) {valid, beat} = {in_valid_i, in_beat_i};
    beat.word |= outcome_t'{damaged: odd_q && beat.last, default: '0};
  end

  shell_skid u_out (
      .in_valid_i(valid),
      .in_ready_o(ready),
      .in_data_i (beat),
      .out_data_o(out_beat_o),
      .*
  );

  always_ff @(posedge clk_i) begin
    at_last_q <= addr_q == last_q;
    case (state_q)
      Idle: begin
        {addr_q, odd_q} <= '0;
        if (in_valid_i) state_q <= head.last >> AddrBits == '0 ? Store : Pass;
      end
      Store:
      if (in_valid_i) begin
        {last_q, whole_q} <= {addr_q, in_beat_i.last};
        addr_q <= in_beat_i.last ? '0 : next_addr;
        if (in_beat_i.last || addr_q == '1) state_q <= Read;
      end
      Read: state_q <= Arrive;
      Arrive: state_q <= Check;
      Check: {state_q, odd_q} <= {Put, odd_q || ^stored};
      Put:
      if (ready) begin
        addr_q  <= next_addr;
        state_q <= !at_last_q ? Read : whole_q ? Idle : Pass;
      end
      Pass: if (in_valid_i && ready && in_beat_i.last) state_q <= Idle;
      default: begin
        addr_q <= next_addr;
        if (addr_q == '1) state_q <= Idle;
      end
    endcase

    if (rst_i) {state_q, addr_q} <= {Wipe, AddrBits'(0)};
  end

  logic unused_fields;
  assign unused_fields = ^{head.recipe, head.unused_12};
endmodule
