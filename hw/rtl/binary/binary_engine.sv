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
    parameter bit HoldFetch = 1'b0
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
    output logic        busy_o
);
  if (Registers != 16 && Registers != 32) begin : g_check
    $error("there are 16 or 32 registers");
  end

  localparam int Bits = $clog2(Registers);
  // The zero that the sweep writes takes a cycle to reach the ALU's register.
  localparam int ClearCycles = (StackWords > Registers ? StackWords : Registers) + 1;

  binary_pkg::instruction_t instruction;
  logic offer, accept, idle, clear;
  // verilator lint_off UNUSEDSIGNAL
  logic [9:0] clear_address;
  logic push, pop;
  // verilator lint_on UNUSEDSIGNAL

  binary_sequencer #(
      .ProgramWords(ProgramWords), .ClearCycles(ClearCycles), .HoldFetch(HoldFetch)
  ) u_sequencer (
      .offer_o        (offer),
      .instruction_o  (instruction),
      .accept_i       (accept),
      .idle_i         (idle),
      .clear_o        (clear),
      .clear_address_o(clear_address),
      .*
  );

  logic [M-1:0] left, right, product, top, result;
  logic multiply, twin, multiplier_ready, multiplier_empty, product_valid;
  logic enable, again, write, stack_ready, out_valid;
  logic [2:0] take;
  logic [4:0] destination, product_target;
  logic [Bits-1:0] target;

  binary_issue #(
      .Words((M + 31) / 32), .Registers(Registers),
      .SquareStride(SquareStride), .RootStride(RootStride)
  ) u_issue (
      .clk_i,
      .clear_i           (clear),
      .clear_address_i   (clear_address[Bits-1:0]),
      .offer_i           (offer),
      .instruction_i     (instruction),
      .accept_o          (accept),
      .idle_o            (idle),
      .multiply_o        (multiply),
      .twin_o            (twin),
      .destination_o     (destination),
      .multiplier_ready_i(multiplier_ready),
      .multiplier_empty_i(multiplier_empty),
      .product_valid_i   (product_valid),
      .product_target_i  (product_target),
      .enable_o          (enable),
      .take_o            (take),
      .again_o           (again),
      .low_word_i        (result[31:0]),
      .write_o           (write),
      .target_o          (target),
      .push_o            (push),
      .pop_o             (pop),
      .stack_ready_i     (stack_ready),
      .in_valid_i,
      .in_ready_o,
      .out_valid_o       (out_valid),
      .out_data_o
  );
  assign out_valid_o = out_valid && !clear;

  binary_registers #(.M(M), .Registers(Registers)) u_registers (
      .clk_i,
      .clear_i (clear),
      .write_i (write),
      .target_i(target),
      .value_i (result),
      .read_i  (accept),
      .a_i     (Bits'(instruction.a)),
      .b_i     (Bits'(instruction.b)),
      .c_i     (Bits'(instruction.c)),
      .e_i     (Bits'(instruction.e)),
      .one_i   (instruction.one),
      .left_o  (left),
      .right_o (right)
  );

  binary_multiplier_bank #(
      .M(M), .Tap1(Tap1), .Tap2(Tap2), .Tap3(Tap3),
      .Kind(Multiplier), .Digit(Digit), .Chunk(Chunk), .Count(Multipliers)
  ) u_multipliers (
      .clk_i,
      .clear_i  (clear),
      .start_i  (multiply),
      .twin_i   (twin),
      .target_i (destination),
      .a_i      (left),
      .b_i      (right),
      .ready_o  (multiplier_ready),
      .empty_o  (multiplier_empty),
      .valid_o  (product_valid),
      .target_o (product_target),
      .product_o(product)
  );

  binary_alu #(
      .M(M), .Tap1(Tap1), .Tap2(Tap2), .Tap3(Tap3),
      .SquareStride(SquareStride), .RootStride(RootStride), .Stack(StackWords > 0)
  ) u_alu (
      .clk_i,
      .clear_i  (clear),
      .enable_i (enable),
      .take_i   (take),
      .again_i  (again),
      .left_i   (left),
      .right_i  (right),
      .product_i(product),
      .top_i    (top),
      .word_i   (in_data_i),
      .result_o (result)
  );

  if (StackWords > 0) begin : g_stack
    localparam int StackBits = $clog2(StackWords);
    binary_stack #(.M(M), .Words(StackWords)) u_stack (
        .clk_i,
        .clear_i        (clear),
        .clear_address_i(StackBits'(binary_pkg::decrement(clear_address))),
        .push_i         (push),
        .value_i        (result),
        .pop_i          (pop),
        .ready_o        (stack_ready),
        .top_o          (top)
    );
  end else begin : g_no_stack
    assign {stack_ready, top} = {1'b1, M'(0)};
  end
endmodule
