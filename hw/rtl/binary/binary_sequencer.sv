// Holds the program, runs its control instructions, and offers the others to the datapath.
//
// A word is fetched in one cycle and decoded in the next. A jump throws both away, but a loop turns
// at the fetch, and so costs nothing. After a job, and after a reset, clear_o sweeps the datapath.
module binary_sequencer #(
    parameter int ProgramWords = 512,
    parameter int ClearCycles = 33,
    parameter bit HoldFetch = 1'b0
) (
    input  logic                     clk_i,
    input  logic                     rst_i,
    input  logic                     program_we_i,
    input  logic [19:0]              program_addr_i,
    input  logic [31:0]              program_data_i,
    input  logic                     start_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic [15:0]              command_i,
    // verilator lint_on UNUSEDSIGNAL
    input  logic                     continues_i,
    output logic                     pairing_o,
    output logic                     busy_o,
    output logic                     offer_o,
    output binary_pkg::instruction_t instruction_o,
    input  logic                     accept_i,
    input  logic                     idle_i,
    output logic                     clear_o,
    output logic [9:0]               clear_address_o
);
  import binary_pkg::*;
  import binary_isa_pkg::*;

  localparam int Bits = $clog2(ProgramWords);
  if (ProgramWords != 1 << Bits || Bits > 10 || ClearCycles > 1024) begin : g_check
    $error("ProgramWords must be a power of two, and addresses have only ten bits");
  end

  function automatic instruction_t decode(logic [31:0] word);
    logic [4:0] opcode = word[FieldOpcodeLow+:5];
    return '{
        opcode: opcode,
        one: word[FieldOneLow],
        twin: word[FieldTwinLow],
        d: word[FieldDLow+:5],
        a: word[FieldALow+:5],
        b: word[FieldBLow+:5],
        c: ReadsRight[opcode] ? word[FieldCLow+:5] : '0,
        e: ReadsRight[opcode] ? word[FieldELow+:5] : '0,
        immediate: word[FieldImmediateLow+:10]
    };
  endfunction

  typedef struct packed {logic halt, loop, jump, call, back, next, ifcheck;} control_t;

  logic [31:0] memory[ProgramWords], read_q, fetched;
  logic [Bits-1:0] pc_q, fetched_pc_q, link_q, loop_first_q, loop_last_q;
  logic [9:0] turns_q;
  logic fetched_valid_q;
  control_t control_q;  // the decoded instruction, if it is the sequencer's own

  logic [CommandPairsBits-1:0] pairs_q;
  logic has_pair_q, check_q, continues_q, ending_q;

  // `next` with no pair left ends the frame if the job continues, and then starts the next one.
  logic running, takes_pair, suspends, halts, jumps, advance;
  assign running = busy_o && !clear_o;
  assign takes_pair = busy_o && control_q.next && has_pair_q;
  assign suspends = control_q.next && !has_pair_q && continues_q;
  assign halts = control_q.halt && idle_i;
  assign jumps = control_q.loop || control_q.jump || control_q.call || control_q.back
      || control_q.ifcheck && check_q || control_q.next && !has_pair_q && !continues_q;
  assign advance = offer_o ? accept_i : running && !suspends && !control_q.halt;

  always_ff @(posedge clk_i) begin
    if (program_we_i && program_addr_i >> Bits == '0) begin
      memory[Bits'(program_addr_i)] <= program_data_i;
    end else if (HoldFetch || advance) read_q <= memory[pc_q];
  end

  // `advance` comes late, from the scoreboard, and a block RAM's enable is far away. With HoldFetch
  // the RAM reads in every cycle, and a register keeps the word through a stall.
  if (HoldFetch) begin : g_hold
    logic [31:0] held_q;
    logic advanced_q;

    always_ff @(posedge clk_i) {held_q, advanced_q} <= {fetched, advance};
    assign fetched = advanced_q ? read_q : held_q;
  end else begin : g_direct
    assign fetched = read_q;
  end

  logic [4:0] opcode;
  assign opcode = fetched[FieldOpcodeLow+:5];

  always_ff @(posedge clk_i) begin
    if (advance) begin
      fetched_valid_q <= 1'b1;
      fetched_pc_q <= pc_q;
      if (pc_q == loop_last_q && turns_q != 10'd1) begin
        pc_q <= loop_first_q;
        turns_q <= decrement(turns_q);
      end else pc_q <= Bits'(increment(10'(pc_q)));

      instruction_o <= decode(fetched);
      offer_o <= fetched_valid_q && !IsControl[opcode];
      control_q <= !fetched_valid_q ? '0 : '{
          halt: opcode == OpHalt,
          loop: opcode == OpLoop,
          jump: opcode == OpJump,
          call: opcode == OpCall,
          back: opcode == OpReturn,
          next: opcode == OpNext,
          ifcheck: opcode == OpIfcheck
      };
    end

    if (control_q.call) link_q <= fetched_pc_q;
    if (control_q.loop) begin
      loop_first_q <= fetched_pc_q;
      loop_last_q <= Bits'({instruction_o.a, instruction_o.b});
      turns_q <= instruction_o.immediate;
    end
    if (jumps) pc_q <= Bits'(instruction_o.immediate);
    if (control_q.loop) pc_q <= fetched_pc_q;
    if (control_q.back) pc_q <= link_q;
    if (jumps || halts || clear_o || rst_i) {fetched_valid_q, offer_o, control_q} <= '0;
    if (clear_o) {pc_q, turns_q} <= {Bits'(0), 10'd1};
  end

  always_ff @(posedge clk_i) begin
    pairing_o <= takes_pair;
    if (takes_pair) begin
      pairs_q <= CommandPairsBits'(decrement(10'(pairs_q)));
      has_pair_q <= pairs_q != 1;
    end
    if (suspends && idle_i) busy_o <= 1'b0;

    clear_address_o <= clear_o ? increment(clear_address_o) : '0;
    if (halts) {clear_o, ending_q} <= '1;
    if (clear_o && clear_address_o == 10'(ClearCycles - 1)) begin
      {clear_o, ending_q} <= '0;
      if (ending_q) busy_o <= 1'b0;
    end

    // The sweep after a reset does not count as busy. A job that starts during it waits.
    if (start_i) begin
      busy_o <= 1'b1;
      pairs_q <= command_i[CommandPairsLow+:CommandPairsBits];
      has_pair_q <= command_i[CommandPairsLow+:CommandPairsBits] != '0;
      check_q <= command_i[CommandCheckLow];
      continues_q <= continues_i;
    end
    if (rst_i) {busy_o, pairing_o, ending_q, clear_address_o, clear_o} <= 14'd1;
  end
endmodule
