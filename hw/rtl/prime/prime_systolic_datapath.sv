// The datapath around the systolic multiplier. Every value in it is cut into limbs, and each limb
// runs a cycle behind the one below, so that no carry crosses more than a limb in a cycle.
//
// Each value is followed by its residue modulo 2^17 - 1, which is computed apart from it. The two
// are compared when the value is multiplied, loaded or sent.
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
  localparam int unsigned Lag = residue_lag(Limbs);
  localparam int unsigned ResiduesAddress = TableAddress + 2 * Words;
  // Operands reach the multiplier in cycle 5, and a product is picked for the bus 4 before its use.
  localparam int unsigned Least = 9 + SystolicProductLatency + systolic_reducer_latency(Width);

  if (Lanes != 16 || Limbs * Bits != Width) begin : g_check_shape
    $error("the systolic multiplier serves 16 lanes, of %0d equal limbs", Limbs);
  end
  if (Banks * MulLatency < Least) begin : g_check_latency
    $error("this multiplier needs %0d slots", pieces(Least, Banks));
  end

  typedef struct packed {
    banked_control_t control;
    operand_control_t operands;
    logic load;
    lane_t load_row;
    logic store;
    lane_t store_row;
    logic clear_inverter;
    logic invert;
  } dispatched_t;

  banked_control_t control;
  operand_control_t operands;
  logic [$bits(operand_control_t)-1:0] turns[Lag+1];
  logic load, store, late_store, clear_inverter, invert;
  logic signed [ColumnBits-1:0] x[Pairs];
  logic signed [DigitBits-1:0] y[Pairs], q0[1], q1[1];
  fold_sum_t excess;
  lane_t load_row, store_row, late_store_row;
  logic [Bits-1:0] bus[Limbs], lane_a[Limbs][Adders], lane_b[Limbs][Adders];
  logic [Bits-1:0] a[Limbs], b[Limbs], stored[Limbs], inverse[Limbs];
  logic [Bits-1:0] product[2*Limbs], reduced[Limbs];
  logic [Limbs-1:0][Bits-1:0] stored_row, loaded_row;
  residue_t bias_residue, modulus_residue, bus_residue, stored_residue, inverse_residue;
  residue_t a_residues[Adders], b_residues[Adders];
  dispatched_t differences_q;
  logic turn_damaged, lanes_damaged, unfinished;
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

  for (genvar n = 0; n < 2; n++) begin : g_twin
    dispatched_t dispatched;

    (* dont_touch = "yes" *)  // or synthesis would merge the two
    prime_banked_dispatch #(
        .Lanes(Lanes),
        .MulCycles(Banks * MulLatency)
    ) u_dispatch (
        .clk_i,
        .rst_i,
        .issue_i,
        .control_o(dispatched.control),
        .operands_o(dispatched.operands),
        .load_o(dispatched.load),
        .load_row_o(dispatched.load_row),
        .store_o(dispatched.store),
        .store_row_o(dispatched.store_row),
        .clear_inverter_o(dispatched.clear_inverter),
        .invert_o(dispatched.invert)
    );
  end

  assign {control, operands, load, load_row, store, store_row, clear_inverter, invert} =
      g_twin[0].dispatched;
  always_ff @(posedge clk_i) differences_q <= g_twin[0].dispatched ^ g_twin[1].dispatched;

  prime_taps #(
      .Bits  ($bits(operand_control_t)),
      .Cycles(Lag)
  ) u_turns (
      .clk_i,
      .data_i(operands),
      .taps_o(turns),
      .damaged_o(turn_damaged)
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
      .bus_residue_i(bus_residue),
      .a_residues_o(a_residues),
      .b_residues_o(b_residues),
      .damaged_o(lanes_damaged)
  );

  for (genvar k = 0; k < Limbs; k++) begin : g_limb
    operand_control_t turn;
    logic [Bits-1:0] result, loaded;
    logic [1:0] carries_in;
    // verilator lint_off UNUSEDSIGNAL
    logic [1:0] carries;  // the last limb's go nowhere
    // verilator lint_on UNUSEDSIGNAL

    assign turn = turns[k];

    if (k == 0) begin : g_lowest
      assign carries_in = '0;
    end else begin : g_higher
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
        .stored_o(stored[k])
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

  prime_systolic_product #(
      .Limbs(Limbs),
      .Bits (Bits)
  ) u_product (
      .clk_i,
      .a_i(a),
      .b_i(b),
      .product_o(product)
  );

  logic excess_damaged;

  prime_systolic_reducer #(
      .ModulusBits(ModulusBits),
      .Limbs(Limbs),
      .Bits(Bits),
      .Address(ResiduesAddress + 2 * Pairs + 5)
  ) u_reducer (
      .clk_i,
      .image_i,
      .product_i(product),
      .result_o(reduced),
      .x_o(x),
      .y_o(y),
      .q0_o(q0),
      .q1_o(q1),
      .excess_o(excess),
      .damaged_o(excess_damaged)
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
      .inverse_o(inverse),
      .modulus_residue_i(modulus_residue),
      .x_residue_i(stored_residue),
      .inverse_residue_o(inverse_residue),
      .unfinished_o(unfinished)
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

  // The residues.

  operand_control_t last_turn;
  residue_t a_residue, b_residue, product_residue, late_residue, row_residue, loaded_residue;
  residue_t expected_q;
  logic [1:0] residue_carries;
  logic residue_store, buffer_damaged, bus_damaged_q, took_inverse_q;
  lane_t residue_row;

  assign last_turn = turns[Lag];

  prime_table #(
      .Address(ResiduesAddress),
      .Count(2),
      .Bits(DigitBits)
  ) u_residue_table (
      .clk_i,
      .image_i,
      .entries_o({modulus_residue, bias_residue})
  );

  prime_operand_limb #(
      .Bits(DigitBits)
  ) u_residue_operands (
      .clk_i,
      .control_i(last_turn),
      .bias_i(bias_residue),
      .a_i(a_residues),
      .b_i(b_residues),
      .inverse_i(inverse_residue),
      .carries_i('0),
      .carries_o(residue_carries),
      .a_o(a_residue),
      .b_o(b_residue),
      .stored_o(stored_residue)
  );

  prime_residue_check #(
      .Limbs  (Limbs),
      .Bits   (Bits),
      .Latency(Banks * MulLatency - 9 + Lag),
      .Address(ResiduesAddress + 2)
  ) u_check (
      .clk_i,
      .image_i,
      .a_i({residue_carries[0], a_residue}),
      .b_i({residue_carries[1], b_residue}),
      .x_i(x),
      .y_i(y),
      .q0_i(q0),
      .q1_i(q1),
      .excess_i(excess),
      .expected_o(product_residue)
  );

  (* dont_touch = "yes" *)  // or synthesis would merge it with u_store
  prime_delay #(
      .Bits  (1 + $bits(lane_t)),
      .Cycles(Limbs - 1 + WordResidueLatency)
  ) u_residue_store (
      .clk_i,
      .data_i({store, store_row}),
      .data_o({residue_store, residue_row})
  );

  prime_delay #(
      .Bits  (DigitBits),
      .Cycles(Limbs - 1 + WordResidueLatency - Lag)
  ) u_stored_residue (
      .clk_i,
      .data_i(stored_residue),
      .data_o(late_residue)
  );

  (* dont_touch = "yes" *)
  prime_buffer_check #(
      .Lanes(Lanes),
      .Width(Width)
  ) u_buffer_check (
      .clk_i,
      .rst_i,
      .stream_i,
      .load_i(load),
      .load_row_i(load_row),
      .sent_valid_i(out_valid_o),
      .sent_i(out_data_o),
      .store_i(residue_store),
      .store_row_i(residue_row),
      .stored_i(late_residue),
      .bus_o(row_residue),
      .damaged_o(buffer_damaged)
  );

  prime_delay #(
      .Bits  (DigitBits),
      .Cycles(Lag - WordResidueLatency)
  ) u_loaded_residue (
      .clk_i,
      .data_i(row_residue),
      .data_o(loaded_residue)
  );

  prime_residue #(
      .Limbs(Limbs),
      .Bits (Bits)
  ) u_bus_residue (
      .clk_i,
      .limbs_i  (bus),
      .residue_o(bus_residue)
  );

  always_ff @(posedge clk_i) begin
    expected_q <= last_turn.product ? product_residue : loaded_residue;
    took_inverse_q <= last_turn.inverse;
    bus_damaged_q <= differ(bus_residue, expected_q);
    damaged_o <= bus_damaged_q || buffer_damaged || (took_inverse_q && unfinished)
        || differences_q != '0 || turn_damaged || lanes_damaged || excess_damaged;
  end
endmodule
