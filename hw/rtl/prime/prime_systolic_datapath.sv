// The datapath around the systolic multiplier. Every value in it is cut into limbs, and each limb
// runs a cycle behind the one below, so that no carry crosses more than a limb in a cycle.
module prime_systolic_datapath
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter int unsigned ModulusBits = 381,
    parameter int unsigned Width       = 400,
    parameter int unsigned Lanes       = 16,
    parameter int unsigned MulLatency  = 27    // in slots of Banks cycles
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  image_word_t image_i,
    input  issue_t      issue_i,   // these two come in cycle -2
    input  stream_t     stream_i,
    output logic        out_valid_o,
    output word_t       out_data_o,
    output logic        damaged_o
);
  localparam int unsigned Limbs = 2 * pieces(Width, 2 * SystolicLimbBits);
  localparam int unsigned Bits = Width / Limbs;
  localparam int unsigned Words = pieces(Width, WordBits);
  localparam int unsigned Pairs = Width / TileBits;
  localparam int unsigned Adders = Lanes / Banks;
  // Operands reach the multiplier in cycle 5, and a product is picked for the bus 4 before its use.
  localparam int unsigned Least = 9 + SystolicProductLatency + systolic_reducer_latency(Width);

  if (Lanes != 16 || Limbs * Bits != Width) begin : g_check_shape
    $error("the systolic multiplier serves 16 lanes, of %0d equal limbs", Limbs);
  end
  if (Banks * MulLatency < Least) begin : g_check_latency
    $error("this multiplier needs %0d slots", pieces(Least, Banks));
  end

  banked_control_t control;
  operand_control_t operands;
  logic load, multiply, store, late_store, clear_inverter, invert, lanes_damaged, result_damaged;
  logic [TileBits-1:0] pairs[Pairs];
  digit_t [1:0] quotient;
  lane_t load_row, store_row, late_store_row;
  logic [Bits-1:0] bus[Limbs], lane_a[Limbs][Adders], lane_b[Limbs][Adders];
  logic [Bits-1:0] a[Limbs], b[Limbs], stored[Limbs], inverse[Limbs];
  logic [Bits-1:0] product[2*Limbs], reduced[Limbs];
  logic [Limbs-1:0][Bits-1:0] stored_row, loaded_row;
  logic [Limbs-1:0] kept_damaged;
  // verilator lint_off UNUSEDSIGNAL
  logic [Words*WordBits-1:0] bias, modulus;  // both are rounded up
  // verilator lint_on UNUSEDSIGNAL

  prime_table #(
      .Address(TableAddress),
      .Count(2 * Words),
      .Bits(WordBits)
  ) u_table (
      .clk_i,
      .image_i,
      .entries_o({modulus, bias})
  );

  prime_banked_dispatch #(
      .Lanes(Lanes),
      .MulCycles(Banks * MulLatency)
  ) u_dispatch (
      .clk_i,
      .rst_i,
      .issue_i,
      .control_o(control),
      .operands_o(operands),
      .load_o(load),
      .load_row_o(load_row),
      .multiply_o(multiply),
      .store_o(store),
      .store_row_o(store_row),
      .clear_inverter_o(clear_inverter),
      .invert_o(invert)
  );

  prime_banked_lanes #(
      .Adders(Adders),
      .Limbs (Limbs),
      .Bits  (Bits)
  ) u_lanes (
      .clk_i,
      .control_i(control),
      .bus_i(bus),
      .a_o(lane_a),
      .b_o(lane_b),
      .damaged_o(lanes_damaged)
  );

  for (genvar k = 0; k < Limbs; k++) begin : g_limb
    operand_control_t turn;
    logic [Bits-1:0] result, loaded;
    logic [1:0] carries_in;
    // verilator lint_off UNUSEDSIGNAL
    logic [1:0] carries;  // the last limb's go nowhere
    // verilator lint_on UNUSEDSIGNAL

    if (k == 0) begin : g_lowest
      assign turn = operands;
      assign carries_in = '0;
    end else begin : g_higher
      always_ff @(posedge clk_i) turn <= g_limb[k-1].turn;
      assign carries_in = g_limb[k-1].carries;
    end

    prime_operand_limb #(
        .Bits(Bits)
    ) u_operands (
        .clk_i,
        .control_i(turn),
        .bias_i(bias[k*Bits+:Bits]),
        .a_i(lane_a[k]),
        .b_i(lane_b[k]),
        .inverse_i(inverse[k]),
        .carries_i(carries_in),
        .carries_o(carries),
        .a_o(a[k]),
        .b_o(b[k]),
        .stored_o(stored[k]),
        .damaged_o(kept_damaged[k])
    );

    prime_delay #(
        .Bits  (Bits),
        .Cycles(Limbs - 1 - k)
    ) u_stored (
        .clk_i,
        .data_i(stored[k]),
        .data_o(stored_row[k])
    );

    prime_delay #(
        .Bits  (Bits),
        .Cycles(k)
    ) u_loaded (
        .clk_i,
        .data_i(loaded_row[k]),
        .data_o(loaded)
    );

    prime_delay #(
        .Bits  (Bits),
        .Cycles(Banks * MulLatency - Least)
    ) u_slack (
        .clk_i,
        .data_i(reduced[k]),
        .data_o(result)
    );

    always_ff @(posedge clk_i) bus[k] <= turn.product ? result : loaded;
  end

  always_ff @(posedge clk_i) damaged_o <= lanes_damaged || result_damaged || kept_damaged != 0;

  prime_systolic_product #(
      .Limbs(Limbs),
      .Bits (Bits)
  ) u_product (
      .clk_i,
      .a_i(a),
      .b_i(b),
      .product_o(product)
  );

  prime_systolic_reducer #(
      .ModulusBits(ModulusBits),
      .Limbs(Limbs),
      .Bits(Bits),
      .Address(TableAddress + 2 * Words + 2 * Pairs + 2)
  ) u_reducer (
      .clk_i,
      .image_i,
      .product_i(product),
      .result_o(reduced),
      .pairs_o(pairs),
      .quotient_o(quotient)
  );

  prime_residue_check #(
      .Limbs(Limbs),
      .Bits(Bits),
      .Address(TableAddress + 2 * Words)
  ) u_check (
      .clk_i,
      .image_i,
      .valid_i(multiply),
      .a_i(a),
      .b_i(b),
      .pairs_i(pairs),
      .quotient_i(quotient),
      .result_i(reduced),
      .damaged_o(result_damaged)
  );

  prime_inverter #(
      .Steps(division_steps(ModulusBits)),
      .Limbs(Limbs),
      .Bits (Bits)
  ) u_inverter (
      .clk_i,
      .clear_i(clear_inverter),
      .start_i(invert),
      .modulus_i(Width'(modulus)),
      .x_i(stored),
      .inverse_o(inverse)
  );

  prime_delay #(
      .Bits  (1 + $bits(lane_t)),
      .Cycles(Limbs - 1)
  ) u_store (
      .clk_i,
      .data_i({store, store_row}),
      .data_o({late_store, late_store_row})
  );

  prime_buffer #(
      .Lanes(Lanes),
      .Bits(Width),
      .HasProducts(1'b0)
  ) u_buffer (
      .clk_i,
      .rst_i,
      .stream_i,
      .load_i(load),
      .load_row_i(load_row),
      .store_i(late_store),
      .store_row_i(late_store_row),
      .stored_i(stored_row),
      .product_valid_i(1'b0),
      .product_i('0),
      .bus_o(loaded_row),
      .out_valid_o,
      .out_data_o
  );
endmodule
