// A processor for pairings over GF(2^M). docs/internals/binary-engine.md describes it.
module binary_engine #(
    // The modulus is z^M + z^Tap1 + z^Tap2 + z^Tap3 + 1, where a tap of 0 is absent.
    parameter int M = 163,
    parameter int Tap1 = 7,
    parameter int Tap2 = 0,
    parameter int Tap3 = 0,
    // The kinds are listed in binary_multiplier. Only the serial ones use Digit and Chunk.
    parameter logic [127:0] Multiplier = "malu",
    parameter int Multipliers = 1,
    parameter int Digit = 1,
    parameter int Chunk = M,
    // The most squarings, and square roots, in one cycle.
    parameter int SquareStride = 1,
    parameter int RootStride = 0,
    parameter int Registers = 32,
    parameter int StackWords = 0,
    parameter int ProgramWords = 512,
    // Spends 33 flip-flops on a faster clock, and changes no cycle count.
    parameter bit HoldFetch = 1'b0,
    // Raises damaged_o, until the next reset, when any flip-flop flips.
    parameter bit Guarded = 1'b0
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        program_we_i,
    input  logic [19:0] program_addr_i,
    input  logic [31:0] program_data_i,
    input  logic        start_i,
    input  logic [15:0] command_i,
    input  logic        continues_i,
    input  logic        in_valid_i,
    input  logic [31:0] in_data_i,
    output logic        in_ready_o,
    output logic        out_valid_o,
    output logic [31:0] out_data_o,
    output logic        pairing_o,
    output logic        damaged_o,
    output logic        busy_o
);
  if (Registers != 16 && Registers != 32) begin : g_check
    $error("there are 16 or 32 registers");
  end
  if (Guarded && StackWords > 0) begin : g_check_guard
    $error("the stack has no guard");
  end

  localparam int Bits = $clog2(Registers);
  // The zero that the sweep writes takes a cycle to reach the ALU's register.
  localparam int ClearCycles = (StackWords > Registers ? StackWords : Registers) + 1;

  logic [M-1:0] left, right, product, top, result;
  logic multiplier_ready, multiplier_empty, product_valid, stack_ready;
  logic [4:0] product_target;
  logic [2:0] damaged;

  // All that the sequencer and the issue stage tell the datapath and the shell.
  typedef struct packed {
    binary_pkg::instruction_t instruction;
    logic [9:0] clear_address;
    logic [4:0] destination;
    logic [Bits-1:0] target;
    logic [2:0] take;
    logic [31:0] out_data;
    logic accept, clear, multiply, twin, enable, again, write, push, pop;
    logic in_ready, out_valid, pairing, busy;
  } control_t;

  for (genvar n = 0; n <= Guarded; n++) begin : g_control
    // verilator lint_off UNUSEDSIGNAL
    control_t says;
    // verilator lint_on UNUSEDSIGNAL
    logic offer, idle;

    (* dont_touch = "yes" *)  // or synthesis would merge the two
    binary_sequencer #(
        .ProgramWords(ProgramWords), .ClearCycles(ClearCycles), .HoldFetch(HoldFetch)
    ) u_sequencer (
        .pairing_o      (says.pairing),
        .busy_o         (says.busy),
        .offer_o        (offer),
        .instruction_o  (says.instruction),
        .accept_i       (says.accept),
        .idle_i         (idle),
        .clear_o        (says.clear),
        .clear_address_o(says.clear_address),
        .*
    );

    (* dont_touch = "yes" *)
    binary_issue #(
        .Words((M + 31) / 32), .Registers(Registers),
        .SquareStride(SquareStride), .RootStride(RootStride)
    ) u_issue (
        .clk_i,
        .clear_i           (says.clear),
        .clear_address_i   (says.clear_address[Bits-1:0]),
        .offer_i           (offer),
        .instruction_i     (says.instruction),
        .accept_o          (says.accept),
        .idle_o            (idle),
        .multiply_o        (says.multiply),
        .twin_o            (says.twin),
        .destination_o     (says.destination),
        .multiplier_ready_i(multiplier_ready),
        .multiplier_empty_i(multiplier_empty),
        .product_valid_i   (product_valid),
        .product_target_i  (product_target),
        .enable_o          (says.enable),
        .take_o            (says.take),
        .again_o           (says.again),
        .low_word_i        (result[31:0]),
        .write_o           (says.write),
        .target_o          (says.target),
        .push_o            (says.push),
        .pop_o             (says.pop),
        .stack_ready_i     (stack_ready),
        .in_valid_i,
        .in_ready_o        (says.in_ready),
        .out_valid_o       (says.out_valid),
        .out_data_o        (says.out_data)
    );
  end

  // verilator lint_off UNUSEDSIGNAL
  control_t control;
  // verilator lint_on UNUSEDSIGNAL
  assign control = g_control[0].says;
  assign {in_ready_o, out_data_o, pairing_o} = {control.in_ready, control.out_data, control.pairing};
  assign out_valid_o = control.out_valid && !control.clear;
  assign busy_o = control.busy || g_control[Guarded].says.busy;

  binary_registers #(.M(M), .Registers(Registers), .Guarded(Guarded)) u_registers (
      .clk_i,
      .clear_i (control.clear),
      .write_i (control.write),
      .target_i(control.target),
      .value_i (result),
      .read_i  (control.accept),
      .a_i     (Bits'(control.instruction.a)),
      .b_i     (Bits'(control.instruction.b)),
      .c_i     (Bits'(control.instruction.c)),
      .e_i     (Bits'(control.instruction.e)),
      .one_i   (control.instruction.one),
      .left_o  (left),
      .right_o (right),
      .damaged_o(damaged[0])
  );

  binary_multiplier_bank #(
      .M(M), .Tap1(Tap1), .Tap2(Tap2), .Tap3(Tap3),
      .Kind(Multiplier), .Digit(Digit), .Chunk(Chunk), .Count(Multipliers), .Guarded(Guarded)
  ) u_multipliers (
      .clk_i,
      .clear_i  (control.clear),
      .start_i  (control.multiply),
      .twin_i   (control.twin),
      .target_i (control.destination),
      .a_i      (left),
      .b_i      (right),
      .ready_o  (multiplier_ready),
      .empty_o  (multiplier_empty),
      .valid_o  (product_valid),
      .target_o (product_target),
      .product_o(product),
      .damaged_o(damaged[1])
  );

  binary_alu #(
      .M(M), .Tap1(Tap1), .Tap2(Tap2), .Tap3(Tap3),
      .SquareStride(SquareStride), .RootStride(RootStride), .Stack(StackWords > 0),
      .Guarded(Guarded)
  ) u_alu (
      .clk_i,
      .clear_i  (control.clear),
      .enable_i (control.enable),
      .take_i   (control.take),
      .again_i  (control.again),
      .left_i   (left),
      .right_i  (right),
      .product_i(product),
      .top_i    (top),
      .word_i   (in_data_i),
      .result_o (result),
      .damaged_o(damaged[2])
  );

  if (StackWords > 0) begin : g_stack
    localparam int StackBits = $clog2(StackWords);
    binary_stack #(.M(M), .Words(StackWords)) u_stack (
        .clk_i,
        .clear_i        (control.clear),
        .clear_address_i(StackBits'(binary_pkg::decrement(control.clear_address))),
        .push_i         (control.push),
        .value_i        (result),
        .pop_i          (control.pop),
        .ready_o        (stack_ready),
        .top_o          (top)
    );
  end else begin : g_no_stack
    assign {stack_ready, top} = {1'b1, M'(0)};
  end

  // The copies begin with any values, so damage counts only once the sweep after a reset has ended.
  // What the two controls say of an instruction counts only when they act on it.
  function automatic control_t acted_on(control_t said);
    acted_on = said;
    if (!said.accept) acted_on.instruction = '0;
    if (!said.multiply) {acted_on.destination, acted_on.twin} = '0;
    if (!said.write) acted_on.target = '0;
    if (!said.enable) {acted_on.take, acted_on.again} = '0;
  endfunction

  if (Guarded) begin : g_guard
    control_t [1:0] said_q;
    logic swept_q;

    always_ff @(posedge clk_i) begin
      said_q <= {g_control[1].says, control};
      swept_q <= !rst_i && (swept_q || !control.clear);
      damaged_o <= !rst_i && swept_q
          && (damaged_o || damaged != '0 || acted_on(said_q[0]) != acted_on(said_q[1]));
    end
  end else begin : g_unguarded
    assign damaged_o = damaged != '0;
  end
endmodule
