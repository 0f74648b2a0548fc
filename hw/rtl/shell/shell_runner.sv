// Runs checked requests on one engine, and writes exactly one reply for each, whatever the engine
// does. A request's last word stands for its checksum, and only its top bit, for damage, counts.
module shell_runner
  import shell_pkg::*;
  import shell_stream_pkg::*;
#(
    parameter int unsigned ReplyAddrBits = 12
) (
    input logic clk_i,
    input logic rst_i,

    input  logic  request_valid_i,
    output logic  request_ready_o,
    input  beat_t request_i,
    input  logic  reply_free_i,     // A whole slot is free, so the reply's words never wait.
    output logic  reply_valid_o,
    output beat_t reply_o,

    output logic        program_we_o,
    output logic [19:0] program_addr_o,
    output logic [31:0] program_data_o,
    output logic        start_o,
    output logic [15:0] command_o,
    output logic        continues_o,
    output logic        in_valid_o,
    output logic [31:0] in_data_o,
    input  logic        in_ready_i,
    input  logic        out_valid_i,
    input  logic [31:0] out_data_i,
    input  logic        pairing_i,
    input  logic        damaged_i,
    input  logic        busy_i
);
  localparam int unsigned LimitShift = $clog2(LimitUnitCycles);

  typedef enum logic [3:0] {
    TakeTag,
    TakeControl,
    TakeBounds,
    PutHead,
    PutTag,
    Recipe,
    Await,
    Start,
    Run,
    Finish,
    PutCycles,
    PutOutcome
  } state_e;

  state_e state_q;
  logic [31:0] tag_q, cycles_q;
  logic [22:0] limit_q;
  logic [8:0] recipe_q;  // The words of the recipe that are left.
  logic [ReplyAddrBits-1:0] words_q;  // The words of the reply so far.
  logic loads_q, expired_q, full_q;
  outcome_t outcome_q;

  // The engine's outputs, a cycle late.
  logic busy_q, out_valid_q, pairing_q, damaged_q, started_q;
  logic [31:0] out_data_q;

  control_t control;
  bounds_t bounds;
  logic more, copies, records, put;

  assign {control, bounds} = {2{request_i.word}};
  assign more = request_valid_i && !request_i.last;
  assign copies = state_q == Recipe && recipe_q != '0;
  assign records = state_q == Run && out_valid_q && !started_q;
  assign put = (state_q == PutHead && reply_free_i) || (copies && more) || (records && !full_q) ||
      state_q inside {PutTag, PutCycles, PutOutcome};

  assign start_o = state_q == Start;
  assign in_valid_o = state_q == Run && more;
  assign in_data_o = request_i.word;
  assign request_ready_o = state_q inside {TakeTag, TakeControl, TakeBounds, Finish} ||
      (!request_i.last && (copies || (state_q == Run && in_ready_i)));

  always_ff @(posedge clk_i) begin
    {busy_q, out_valid_q, pairing_q, damaged_q} <= {busy_i, out_valid_i, pairing_i, damaged_i};
    out_data_q <= out_data_i;
    started_q <= start_o;

    // The wait for an engine that is still clearing itself has the frame's limit too.
    if (state_q == Await || (state_q == Run && busy_q)) cycles_q <= cycles_q + 1'b1;
    if (state_q == TakeTag || (state_q == Await && !busy_q)) cycles_q <= '0;
    expired_q <= state_q inside {Await, Run} && cycles_q[31:LimitShift] == limit_q;

    reply_valid_o <= put;
    reply_o <= '0;
    if (put) begin
      words_q <= words_q + 1'b1;
      if (words_q == ReplyAddrBits'(2 ** ReplyAddrBits - 3)) full_q <= 1'b1;
    end

    program_we_o <= state_q == Finish && more && loads_q && !outcome_q.late;
    if (loads_q) program_data_o <= request_i.word;
    if (program_we_o) program_addr_o <= increment(program_addr_o);

    case (state_q)
      TakeTag: begin
        {words_q, full_q, outcome_q} <= '0;
        tag_q <= request_i.word;
        if (request_valid_i) state_q <= TakeControl;
      end
      TakeControl: begin
        {command_o, continues_o, loads_q} <= {control.command, control.continues, control.loads};
        program_addr_o <= 20'(control.command) << $clog2(ProgramUnitWords);
        if (request_valid_i) state_q <= TakeBounds;
      end
      TakeBounds: begin
        {limit_q, recipe_q} <= {bounds.limit, bounds.recipe};
        if (request_valid_i) state_q <= PutHead;
      end
      PutHead: begin
        reply_o.word <= head_t'{recipe: recipe_q != '0, default: '0};
        if (reply_free_i) state_q <= PutTag;
      end
      PutTag: begin
        reply_o.word <= tag_q;
        state_q <= Recipe;
      end
      Recipe: begin
        reply_o.word <= request_i.word;
        if (copies && more) recipe_q <= 9'(decrement(20'(recipe_q)));
        else if (request_valid_i) state_q <= Await;
      end
      Await: begin
        outcome_q.late <= busy_q && expired_q;
        if (!busy_q) state_q <= loads_q ? Finish : Start;
        else if (expired_q) state_q <= Finish;
      end
      Start: state_q <= Run;
      Run: begin
        reply_o.word <= out_data_q;
        if (records && full_q) outcome_q.overflow <= 1'b1;
        if (damaged_q && !started_q) outcome_q.damaged <= 1'b1;
        if (pairing_q) outcome_q.pairings <= outcome_q.pairings + 1'b1;
        outcome_q.late <= busy_q && expired_q;
        if (busy_q ? expired_q : !started_q) state_q <= Finish;
      end
      Finish:
      if (request_valid_i && request_i.last) begin
        if (request_i.word[31]) outcome_q.damaged <= 1'b1;
        state_q <= PutCycles;
      end
      PutCycles: begin
        reply_o.word <= cycles_q;
        state_q <= PutOutcome;
      end
      default: begin
        reply_o <= '{last: 1'b1, word: outcome_q};
        state_q <= TakeTag;
      end
    endcase

    if (rst_i) begin
      state_q <= TakeTag;
      {reply_valid_o, program_we_o} <= '0;
    end
  end

  logic unused_control;
  assign unused_control = ^{control.unused_28, control.length};

`ifdef FORMAL
  `include "shell_runner.svh"
`endif
endmodule
