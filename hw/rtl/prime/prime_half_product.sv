// The product of two integers of a few limbs, from one block product for each pair of limbs:
//
//   a_i b_j + a_j b_i = (a_i - a_j)(b_j - b_i) + a_i b_i + a_j b_j
//
// Limb w comes in cycle w. The sum of weight w leaves in cycle w + HalfProductLatency, with its
// carry still in it. An operand's limb may have one bit too many.
module prime_half_product #(
    parameter int unsigned Limbs = 4,
    parameter int unsigned Bits  = 50  // of a limb
) (
    input  logic                   clk_i,
    input  logic        [  Bits:0] a_i   [  Limbs],
    input  logic        [  Bits:0] b_i   [  Limbs],
    output logic signed [Bits+5:0] sums_o[2*Limbs]
);
  typedef logic signed [Bits+5:0] sum_t;

  if (Limbs < 2 || Limbs > 4) begin : g_check
    $error("a weight has room for two pairs of limbs");
  end

  for (genvar i = 0; i < Limbs; i++) begin : g_limb
    for (genvar t = 0; t < Limbs; t++) begin : g_tap
      // verilator lint_off UNUSEDSIGNAL
      logic [Bits:0] a, b;  // no limb is paired with itself
      // verilator lint_on UNUSEDSIGNAL
      if (t == 0) begin : g_input
        assign a = a_i[i];
        assign b = b_i[i];
      end else begin : g_register
        always_ff @(posedge clk_i) begin
          a <= g_tap[t-1].a;
          b <= g_tap[t-1].b;
        end
      end
    end
  end

  // The blocks of weight w: a_w b_w, and then the pairs (i, w - i).
  for (genvar w = 0; w < 2 * Limbs; w++) begin : g_weight
    for (genvar n = 0; n < 3; n++) begin : g_block
      localparam int I = (w < Limbs ? 0 : w - int'(Limbs) + 1) + n - 1;
      localparam int J = w - I;

      logic [Bits-1:0] low;
      // verilator lint_off UNUSEDSIGNAL
      logic signed [Bits+3:0] high;  // the last weight has no blocks
      // verilator lint_on UNUSEDSIGNAL

      if (n == 0 ? w < Limbs : I < J) begin : g_used
        logic signed [Bits+1:0] a_q, b_q;

        if (n == 0) begin : g_diagonal
          assign a_q = {1'b0, g_limb[w].g_tap[1].a};
          assign b_q = {1'b0, g_limb[w].g_tap[1].b};
        end else begin : g_pair
          always_ff @(posedge clk_i) begin
            a_q <= {1'b0, g_limb[I].g_tap[J].a} - {1'b0, g_limb[J].g_tap[I].a};
            b_q <= {1'b0, g_limb[J].g_tap[I].b} - {1'b0, g_limb[I].g_tap[J].b};
          end
        end

        prime_block_product #(
            .Bits(Bits)
        ) u_block (
            .clk_i,
            .a_i(a_q),
            .b_i(b_q),
            .low_o(low),
            .high_o(high)
        );
      end else begin : g_unused
        assign low  = '0;
        assign high = '0;
      end
    end

    // Each a_i b_i counts at Limbs weights in a row, which is a difference of two running totals.
    sum_t carried[3], total_below, expired;
    sum_t diagonal_q, lows_q, highs_q, pairs_q, total_q, partial_q, late_total_q;

    if (w == 0) begin : g_lowest
      assign carried = '{default: '0};
      assign total_below = '0;
    end else begin : g_higher
      for (genvar n = 0; n < 3; n++) begin : g_carried
        assign carried[n] = sum_t'(g_weight[w-1].g_block[n].high);
      end
      assign total_below = g_weight[w-1].total_q;
    end

    if (w < Limbs) begin : g_all_count
      assign expired = '0;
    end else begin : g_some_expired
      sum_t older_q;

      always_ff @(posedge clk_i) older_q <= g_weight[w-Limbs].late_total_q;

      prime_delay #(
          .Bits    ($bits(sum_t)),
          .Cycles  (Limbs - 2),
          .ForAdder(1'b1)
      ) u_expired (
          .clk_i,
          .data_i(older_q),
          .data_o(expired)
      );
    end

    always_ff @(posedge clk_i) begin
      diagonal_q <= sum_t'(g_block[0].low) + carried[0];
      lows_q <= sum_t'(g_block[1].low) + sum_t'(g_block[2].low);
      highs_q <= carried[1] + carried[2];
      total_q <= total_below + diagonal_q;
      pairs_q <= lows_q + highs_q;
      late_total_q <= total_q;
      sums_o[w] <= partial_q + late_total_q;
    end

    // Where the terms are zero, this would otherwise end a shift register that drives an adder.
    (* keep *) always_ff @(posedge clk_i) partial_q <= pairs_q - expired;
  end
endmodule
