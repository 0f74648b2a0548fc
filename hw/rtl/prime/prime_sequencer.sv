// Fetches and decodes the program, moves the payload and the reply, and clears the engine after a
// job or a reset. Nothing in the lanes can reach it, so a frame's cycles do not depend on its
// points.
//
// If the lanes are banked, a slot of the program takes two cycles: the sequencer rests in the second,
// and repeats its instruction for bank 1. Words still come and go at one a cycle.
module prime_sequencer
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter int unsigned Lanes        = 8,
    parameter int unsigned ProgramWords = 8192,
    parameter int unsigned DrainCycles  = 40,    // for every instruction in flight to land
    parameter bit          Banked       = 1'b0   // the systolic engine
) (
    input  logic               clk_i,
    input  logic               rst_i,
    input  logic               start_i,
    input  logic        [15:0] command_i,
    input  logic               continues_i,
    input  logic               in_valid_i,
    input  word_t              in_data_i,
    output logic               in_ready_o,
    output logic               pairing_o,
    output logic               busy_o,
    output logic               fetch_o,
    output logic [$clog2(ProgramWords)-1:0] address_o,
    input  logic [WordBits+32'(Banked)-1:0] word_i,     // any bit above the word is its parity
    output logic               damaged_o,  // that parity was wrong
    output issue_t             issue_o,
    output stream_t            stream_o
);
  localparam int unsigned AddressBits = $clog2(ProgramWords);
  // Clearing goes round the registers more than once, to catch what a reset left in flight.
  localparam int unsigned ClearCycles = 2 ** RegisterBits + DrainCycles;
  localparam int unsigned LongClearCycles = Banked ? KeptPlaces + DrainCycles : ClearCycles;

  typedef logic [NBits-1:0] count_t;
  typedef logic [AddressBits-1:0] address_t;
  typedef enum logic [3:0] {
    Idle,
    Refill,  // the two words behind a jump are dropped
    Run,
    Pause,
    Literal,
    Receive,
    Send,
    Count,
    Clear
  } state_e;

  state_e state_q, state_d;
  logic [PairsShift-1:0] command_q;
  logic [Lanes-1:0] pairs_q;  // one bit for each
  logic continues_q, resting, resting_q, has_kept_q;

  assign resting = Banked && resting_q;

  always_ff @(posedge clk_i) begin
    resting_q <= !rst_i && !resting_q && state_q inside {Refill, Run, Pause, Literal};
  end

  // Fetch.

  logic [WordBits+32'(Banked)-1:0] word_q;
  address_t next_q, following_q, fetched_at_q, return_q, target;
  logic advance, jump;

  assign advance = !resting && state_q inside {Refill, Run, Literal};
  assign {fetch_o, address_o} = {advance, next_q};

  // Decode.

  logic [OpBits-1:0] op;
  logic [DBits-1:0] d;
  count_t n, length;
  logic [ModeBits-1:0] mode;
  logic running, counting, for_lanes, seek;

  assign op = word_q[OpLow+:OpBits];
  assign d = word_q[DLow+:DBits];
  assign n = word_q[NLow+:NBits];
  assign mode = word_q[ModeLow+:ModeBits];
  assign seek = Banked && op == OpSeek && mode == ModeSeek;
  assign running = !resting && state_q == Run;
  assign counting = !resting && state_q == Count && pairs_q[0];
  assign for_lanes = op inside {OpAdd, OpSub, OpMul, OpTest, OpAddIf, OpLoad, OpStore};
  assign jump = running && (op inside {OpCall, OpReturn}
      || (op == OpJumpUnless && (command_q & d) == 0));
  assign target = op == OpReturn ? return_q : address_t'(n);

  always_ff @(posedge clk_i) begin
    if (advance) begin
      word_q <= word_i;
      fetched_at_q <= next_q;
      next_q <= jump ? target : Banked ? following_q : next_q + 1'b1;
    end
    following_q <= state_q == Idle ? 1 : next_q + 1'b1;  // a rest follows each advance
    if (running && op == OpCall) return_q <= fetched_at_q;
    if (counting) pairs_q <= pairs_q >> 1;
    if (state_q == Idle) begin
      next_q <= '0;
      command_q <= command_i[PairsShift-1:0];
      pairs_q <= ~({Lanes{1'b1}} << command_i[15:PairsShift]);
      continues_q <= continues_i;
    end
  end

  // Every state but Idle and Run lasts `length` steps, once or for each row.

  count_t length_q, step_q;  // steps count from 1
  word_index_t word_index_q;
  lane_t row_q;
  logic last_row_q, stepping, row_done, done;

  assign stepping = !resting && (state_q != Receive || in_valid_i);
  assign row_done = stepping && step_q == length_q;
  assign done = row_done && (!(state_q inside {Receive, Send, Count}) || last_row_q);

  always_comb begin
    state_d = state_q;
    length  = n;
    if (state_q == Idle) begin
      length = 2;
      if (start_i) state_d = Refill;
    end else if (state_q != Run) begin
      if (done) state_d = state_q == Clear ? Idle : Run;
    end else if (for_lanes) begin
      length = count_t'(word_q[PauseLow+:PauseBits]);
      if (length != 0) state_d = Pause;
    end else if (op inside {OpJumpUnless, OpCall, OpReturn}) begin
      length = 2;
      if (jump) state_d = Refill;
    end else if (op == OpEnd) begin
      length  = count_t'(has_kept_q ? LongClearCycles : ClearCycles);
      state_d = continues_q ? Idle : Clear;
    end else if (op == OpCount) begin
      length  = 1;
      state_d = Count;
    end else if (n != 0 && !seek) begin
      state_d = op == OpLiteral ? Literal : op == OpReceive ? Receive : op == OpSend ? Send : Pause;
    end
  end

  logic between;
  assign between = rst_i || state_q inside {Idle, Run};

  always_ff @(posedge clk_i) begin
    if (rst_i || !resting) state_q <= rst_i ? Clear : state_d;
    if (between) length_q <= rst_i ? count_t'(LongClearCycles) : length;
    if (between || row_done) begin
      step_q <= 1;
      word_index_q <= '0;
    end else if (stepping) begin
      step_q <= step_q + 1'b1;
      word_index_q <= word_index_t'(step_q);
    end
    if (between) begin
      row_q <= '0;
      last_row_q <= Lanes == 1;
    end else if (row_done) begin
      row_q <= row_q + 1'b1;
      last_row_q <= 32'(row_q) == Lanes - 2;
    end
  end

  // A word is checked when it is used, since those behind the program's end were never written.
  always_ff @(posedge clk_i) damaged_o <= Banked && state_q inside {Run, Literal} && ^word_q;

  // Issue.

  issue_t decoded;
  place_t base_q, place_q;

  always_comb begin
    decoded = '{
        multiply: op == OpMul,
        store: op == OpStore,
        load: op == OpLoad,
        write: op inside {OpAdd, OpSub, OpAddIf, OpLoad},
        from_bus: op == OpLoad,
        test: op == OpTest,
        conditional: op == OpAddIf,
        subtract: op == OpSub,
        shift: word_q[ShiftLow+:ShiftBits],
        d: {op == OpLoad && word_q[FarLow], d},
        a: {op == OpStore && word_q[FarLow], word_q[ALow+:ABits]},
        b: register_t'(word_q[BLow+:BBits]),
        default: '0
    };
    if (Banked) begin
      decoded.store = op == OpStore && mode == 0;
      decoded.keep = op == OpKeep && mode == ModeKeep;
      decoded.invert = op == OpInvert && mode == ModeInvert;
      decoded.kept = op == OpMul && mode == KeptSource[ModeBits-1:0];
      decoded.inverse = op == OpMul && mode == InverseSource[ModeBits-1:0];
      decoded.place = place_q;
      decoded.d = {d, 1'b0};
      decoded.a = {word_q[ALow+:ABits], 1'b0};
      decoded.b = op inside {OpMul, OpStore} && mode != 0 ? '0 : {word_q[BLow+:BBits], 1'b0};
    end
  end

  always_ff @(posedge clk_i) begin
    place_q <= base_q + place_t'(word_q[BLow+:BBits]);  // in the rest before the word is run
    if (running && seek) base_q <= place_t'(n);
    if (state_q == Clear) {base_q, has_kept_q} <= '0;
    if (running && decoded.keep) has_kept_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    issue_o  <= '0;
    stream_o <= '0;
    if (resting) begin
      issue_o <= issue_o;
      {issue_o.keep, issue_o.invert} <= '0;
      {issue_o.d[0], issue_o.a[0], issue_o.b[0]} <= '1;
    end else if (state_q == Clear) begin
      // The bus is zero when nothing drives it.
      {issue_o.write, issue_o.from_bus, issue_o.test} <= '1;
      issue_o.d <= register_t'(step_q);
      if (Banked) begin
        {issue_o.clear, issue_o.keep} <= '1;
        issue_o.place <= place_t'(step_q);
      end
      stream_o.fill <= 1'b1;
      stream_o.row <= lane_t'(step_q);
    end else if (running && for_lanes) begin
      issue_o <= decoded;
    end else if (state_q inside {Literal, Receive, Send} && stepping) begin
      stream_o <= '{
          fill: state_q != Send,
          send: state_q == Send && !rst_i,
          row: row_q,
          word: word_index_q,
          data: state_q == Receive ? in_data_i : word_t'(word_q)
      };
    end
    pairing_o <= !rst_i && counting;
  end

  assign in_ready_o = !resting && state_q == Receive;
  assign busy_o = state_q != Idle || resting;
endmodule
