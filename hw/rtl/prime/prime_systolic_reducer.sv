// Divides a product by R = 2^(43 Pairs + 34) modulo p. Limb k comes in cycle k, and leaves in cycle
// k + systolic_reducer_latency(Width).
//
// The low 43 Pairs bits are cut into pairs of a 26-bit x and a 17-bit y, and each is multiplied by
// its weight modulo p, from the image, and added to the bits above. Each 17-bit column of the
// weights has a cascade of its own. A Montgomery step of two digits, which is one more pair, then
// removes what that added. Digits are signed, by the flip of their top bit, and one constant from
// the image makes up for that, for the cascades' u v, and for the columns' offsets.
// toolchain/prime/systolic.py computes the same, and the constants.
//
// The two lowest columns run first, since the quotient needs them. Any other starts just in time
// for its limb of the result, and the columns of one limb are a group. Below, cycle 0 is the one
// after limb 0 has come.
module prime_systolic_reducer
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter  int unsigned ModulusBits = 381,
    parameter  int unsigned Limbs       = 8,
    parameter  int unsigned Bits        = 50,   // of a limb
    parameter  int unsigned Address     = 0,    // of its constants in the image
    localparam int unsigned Pairs       = Limbs * Bits / TileBits
) (
    input  logic                   clk_i,
    input  image_word_t            image_i,
    input  logic        [Bits-1:0] product_i[2*Limbs],
    output logic        [Bits-1:0] result_o [  Limbs],
    // What group 1's columns are given, for the residue check.
    output logic signed [ColumnBits-1:0] x_o [Pairs],
    output logic signed [ DigitBits-1:0] y_o [Pairs],
    output logic signed [ DigitBits-1:0] q0_o[1],
    output logic signed [ DigitBits-1:0] q1_o[1],
    output fold_sum_t                    excess_o,
    output logic                         damaged_o
);
  localparam int unsigned Digits = pieces(ModulusBits + 1, DigitBits);
  localparam int unsigned Columns = pieces(Limbs * Bits, DigitBits) + 2;
  localparam int unsigned ColumnWords = 2 * Pairs + 2;
  localparam int unsigned StepCycle = Pairs + 9;  // in which group 0 takes the quotient
  localparam int unsigned SumBits = Bits + 3;
  localparam logic [TileBits-1:0] Signs = {1'b1, DigitBits'(1), (ColumnBits - 1)'(0)};
  localparam fold_sum_t Offset = fold_sum_t'(1) << (FoldSumBits - 1);

  if (Bits < FoldSumBits - 1 || Columns <= Digits) begin : g_check
    $error("a column must lie within two limbs, and the modulus within a register");
  end

  // Of a column's lowest bit. The two digits that the step clears are the top of a limb 0.
  function automatic int unsigned place(int unsigned column);
    return column * DigitBits + Bits - 2 * DigitBits;
  endfunction

  function automatic int unsigned start(int unsigned group);
    return group == 0 ? 0 : StepCycle - Pairs + group;
  endfunction

  digit_t [Columns-1:0] constant;
  digit_t [1:0] inverse, offset, quotient;
  digit_t [Digits-1:0][ColumnWords-1:0] column_words;
  digit_t modulus_top;

  prime_table #(
      .Address(Address),
      .Count(5 + Columns + Digits * ColumnWords),
      .Bits(DigitBits)
  ) u_constants (
      .clk_i,
      .image_i,
      .entries_o({column_words, constant, modulus_top, offset, inverse})
  );

  fold_sum_t fold_excess, late_fold_excess, total_excess;  // the sums of x y, and the offset

  for (genvar g = 0; g <= place(Digits) / Bits; g++) begin : g_group
    // verilator lint_off UNUSEDSIGNAL
    logic signed [ColumnBits-1:0] x[Pairs];  // the last group may have no cascade
    logic signed [DigitBits-1:0] y[Pairs], q0[1], q1[1];
    fold_sum_t excess;
    // verilator lint_on UNUSEDSIGNAL

    for (genvar j = 0; j < Pairs; j++) begin : g_pair
      logic [TileBits-1:0] pair;

      if (g == 0) begin : g_first
        logic [TileBits-1:0] field;

        prime_bit_field #(
            .Limbs(2 * Limbs),
            .Bits (Bits),
            .Low  (j * TileBits),
            .Size (TileBits),
            .Cycle(j)
        ) u_field (
            .clk_i,
            .limbs_i(product_i),
            .field_o(field)
        );

        always_ff @(posedge clk_i) pair <= field ^ Signs;
      end else begin : g_later
        prime_delay #(
            .Bits  (TileBits),
            .Cycles(start(g) - start(g - 1))
        ) u_pair (
            .clk_i,
            .data_i(g_group[g-1].g_pair[j].pair),
            .data_o(pair)
        );
      end

      assign {y[j], x[j]} = pair;
    end

    if (g == 0) begin : g_first
      assign q0[0]  = quotient[0];
      assign q1[0]  = quotient[1];
      assign excess = total_excess;
    end else begin : g_later
      always_ff @(posedge clk_i) begin
        q0[0]  <= g_group[g-1].q0[0];
        q1[0]  <= g_group[g-1].q1[0];
        excess <= g_group[g-1].excess;
      end
    end
  end

  assign x_o = g_group[1].x;
  assign y_o = g_group[1].y;
  assign q0_o = g_group[1].q0;
  assign q1_o = g_group[1].q1;
  assign excess_o = g_group[1].excess;

  // A flip of the excess's top bit wraps each column up or down, and those errors can cancel in the
  // residue. But it also takes the excess, which is close to Offset, far from there.
  logic [2:0] excess_top;
  assign excess_top = g_group[place(Digits)/Bits].excess[FoldSumBits-1-:3];
  always_ff @(posedge clk_i) damaged_o <= excess_top == '0 || excess_top == '1;

  if (Pairs + 1 >= 3 << (FoldSumBits - TileBits - 1)) begin : g_check_excess
    $error("a right excess could be that far");
  end

  prime_inner_product #(
      .Pairs(Pairs),
      .Weighted(1'b0)
  ) u_fold_excess (
      .clk_i,
      .x_i(g_group[0].x),
      .y_i(g_group[0].y),
      .weights_i('0),
      .addend_i(Offset),
      .sum_o(fold_excess)
  );

  prime_delay #(
      .Bits  (FoldSumBits),
      .Cycles(StepCycle - Pairs)
  ) u_late_excess (
      .clk_i,
      .data_i(fold_excess),
      .data_o(late_fold_excess)
  );

  prime_inner_product #(
      .Pairs(1),
      .XBits(DigitBits),
      .Weighted(1'b0)
  ) u_step_excess (
      .clk_i,
      .x_i(g_group[0].q0),
      .y_i(g_group[0].q1),
      .weights_i('0),
      .addend_i(late_fold_excess),
      .sum_o(total_excess)
  );

  logic [Bits-1:0] lower[Columns], upper[Columns];  // a column's part of its limb, and of the next

  for (genvar i = 0; i < Columns; i++) begin : g_column
    localparam int unsigned Group = place(i) / Bits;
    localparam int unsigned AddendCycle =
        Group == 0 ? Pairs + 2 : i < Digits ? start(Group) + 2 : StepCycle + Group + (i == Digits ? 2 : 4);

    digit_t high;
    logic [DigitBits:0] addend_q;
    fold_sum_t column;  // not negative, in cycle StepCycle + Group + 4

    prime_bit_field #(
        .Limbs(2 * Limbs),
        .Bits (Bits),
        .Low  (Pairs * TileBits + i * DigitBits),
        .Size (DigitBits),
        .Cycle(AddendCycle)
    ) u_high (
        .clk_i,
        .limbs_i(product_i),
        .field_o(high)
    );

    always_ff @(posedge clk_i) addend_q <= {1'b0, high} + {1'b0, constant[i]};

    if (i < Digits) begin : g_weighted
      digit_t [2*Pairs-1:0] weights;
      digit_t [1:0] modulus;
      fold_sum_t folded, step_addend, stepped;

      assign {modulus, weights} = column_words[i];

      prime_inner_product #(
          .Pairs(Pairs)
      ) u_fold (
          .clk_i,
          .x_i(g_group[Group].x),
          .y_i(g_group[Group].y),
          .weights_i(weights),
          .addend_i(Group == 0 ? '0 : fold_sum_t'(addend_q)),
          .sum_o(folded)
      );

      if (Group == 0) begin : g_early
        fold_sum_t sum_q;

        always_ff @(posedge clk_i) sum_q <= folded + fold_sum_t'(addend_q);

        prime_delay #(
            .Bits  (FoldSumBits),
            .Cycles(StepCycle - Pairs - 1)
        ) u_wait (
            .clk_i,
            .data_i(sum_q),
            .data_o(step_addend)
        );
      end else begin : g_in_time
        assign step_addend = folded;
      end

      prime_inner_product #(
          .Pairs(1),
          .XBits(DigitBits)
      ) u_step (
          .clk_i,
          .x_i(g_group[Group].q0),
          .y_i(g_group[Group].q1),
          .weights_i(modulus),
          .addend_i(step_addend),
          .sum_o(stepped)
      );

      always_ff @(posedge clk_i) column <= stepped - g_group[Group].excess;
    end else if (i == Digits) begin : g_top
      fold_sum_t stepped;

      prime_tile #(
          .WideBits(DigitBits + 1),
          .NarrowBits(DigitBits),
          .SumBits(FoldSumBits)
      ) u_step (
          .clk_i,
          .wide_i({1'b0, modulus_top}),
          .narrow_i(g_group[Group].q1[0]),
          .addend_i(fold_sum_t'(addend_q)),
          .sum_o(stepped)
      );

      always_ff @(posedge clk_i) column <= stepped ^ Offset;
    end else begin : g_above
      assign column = fold_sum_t'(addend_q);
    end

    assign lower[i] = Bits'(column) << place(i) % Bits;
    always_ff @(posedge clk_i) upper[i] <= Bits'(column >> (Bits - place(i) % Bits));
  end

  logic [2*DigitBits-1:0] excess_q, column0_q;
  digit_t column1_q;

  always_ff @(posedge clk_i) begin
    excess_q  <= fold_excess[2*DigitBits-1:0];
    column0_q <= g_column[0].g_weighted.g_early.sum_q[2*DigitBits-1:0] - excess_q;
    column1_q <= g_column[1].g_weighted.g_early.sum_q[DigitBits-1:0] - excess_q[DigitBits-1:0];
  end

  prime_quotient u_quotient (
      .clk_i,
      .inverse_i (inverse),
      .offset_i  (offset),
      .column0_i (column0_q),
      .column1_i (column1_q),
      .quotient_o(quotient)
  );

  logic signed [SumBits-1:0] sums[Limbs+1];
  logic [Bits-1:0] limbs[Limbs+1];

  // Columns that are three apart do not overlap, so a limb is the sum of three rows.
  for (genvar k = 0; k <= Limbs; k++) begin : g_limb
    logic [Bits-1:0] rows[3], third_q;
    logic [Bits:0] two_q;

    always_comb begin
      rows = '{default: '0};
      for (int unsigned i = 0; i < Columns; i++) begin
        if (place(i) / Bits == k) rows[i%3] |= lower[i];
        if (place(i) / Bits + 1 == k) rows[i%3] |= upper[i];
      end
    end

    always_ff @(posedge clk_i) begin
      two_q   <= {1'b0, rows[0]} + {1'b0, rows[1]};
      third_q <= rows[2];
      sums[k] <= SumBits'(two_q) + SumBits'(third_q);
    end

    if (k > 0) begin : g_result
      assign result_o[k-1] = limbs[k];
    end
  end

  prime_carry #(
      .Limbs(Limbs + 1),
      .Bits(Bits),
      .SumBits(SumBits)
  ) u_carry (
      .clk_i,
      .sums_i (sums),
      .limbs_o(limbs)
  );
endmodule
