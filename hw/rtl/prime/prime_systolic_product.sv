// The product of two unsigned integers, one in each cycle, by Karatsuba's method on their halves.
// Limb k comes in cycle k, and leaves in cycle k + SystolicProductLatency.
module prime_systolic_product #(
    parameter int unsigned Limbs = 8,
    parameter int unsigned Bits  = 50  // of a limb
) (
    input  logic            clk_i,
    input  logic [Bits-1:0] a_i      [  Limbs],
    input  logic [Bits-1:0] b_i      [  Limbs],
    output logic [Bits-1:0] product_o[2*Limbs]
);
  localparam int unsigned Half = Limbs / 2;
  localparam int unsigned SumBits = Bits + 7;

  typedef logic signed [SumBits-1:0] sum_t;

  // The low halves, the high halves, and their sums.
  for (genvar part = 0; part < 3; part++) begin : g_part
    logic [Bits:0] a[Half], b[Half];
    logic signed [Bits+5:0] sums[Limbs];

    for (genvar k = 0; k < Half; k++) begin : g_limb
      if (part < 2) begin : g_half
        assign a[k] = {1'b0, a_i[part*Half+k]};
        assign b[k] = {1'b0, b_i[part*Half+k]};
      end else begin : g_sum
        logic [Bits-1:0] a_low, b_low;

        prime_delay #(
            .Bits  (Bits),
            .Cycles(Half)
        ) u_a (
            .clk_i,
            .data_i(a_i[k]),
            .data_o(a_low)
        );

        prime_delay #(
            .Bits  (Bits),
            .Cycles(Half)
        ) u_b (
            .clk_i,
            .data_i(b_i[k]),
            .data_o(b_low)
        );

        always_ff @(posedge clk_i) begin
          a[k] <= {1'b0, a_low} + {1'b0, a_i[Half+k]};
          b[k] <= {1'b0, b_low} + {1'b0, b_i[Half+k]};
        end
      end
    end

    prime_half_product #(
        .Limbs(Half),
        .Bits (Bits)
    ) u_product (
        .clk_i,
        .a_i(a),
        .b_i(b),
        .sums_o(sums)
    );
  end

  sum_t sums[2*Limbs];

  // Each turn makes one limb of each quarter. The two middle quarters share a difference.
  for (genvar w = 0; w < Half; w++) begin : g_weight
    sum_t low, late_low, high_q, shared_q, late_shared, middle_q;
    sum_t second_q, third_q, second_sum_q, third_sum_q;

    prime_delay #(
        .Bits    (SumBits),
        .Cycles  (3),
        .ForAdder(1'b1)
    ) u_low (
        .clk_i,
        .data_i(sum_t'(g_part[0].sums[w])),
        .data_o(low)
    );

    prime_delay #(
        .Bits  (SumBits),
        .Cycles(Half - 2)
    ) u_late_low (
        .clk_i,
        .data_i(low),
        .data_o(late_low)
    );

    prime_delay #(
        .Bits    (SumBits),
        .Cycles  (Half + 1),
        .ForAdder(1'b1)
    ) u_shared (
        .clk_i,
        .data_i(shared_q),
        .data_o(late_shared)
    );

    prime_delay #(
        .Bits    (SumBits),
        .Cycles  (Half + 2),
        .ForAdder(1'b1)
    ) u_high (
        .clk_i,
        .data_i(high_q),
        .data_o(sums[3*Half+w])
    );

    always_ff @(posedge clk_i) begin
      high_q <= sum_t'(g_part[1].sums[Half+w]);
      middle_q <= sum_t'(g_part[2].sums[w]);
      shared_q <= sum_t'(g_part[0].sums[Half+w]) - sum_t'(g_part[1].sums[w]);
      second_q <= shared_q - late_low;
      second_sum_q <= second_q + middle_q;
      third_q <= sum_t'(g_part[2].sums[Half+w]) - high_q;
      third_sum_q <= third_q - late_shared;
    end

    assign sums[w] = low;
    assign sums[Half+w] = second_sum_q;
    assign sums[2*Half+w] = third_sum_q;
  end

  prime_carry #(
      .Limbs(2 * Limbs),
      .Bits(Bits),
      .SumBits(SumBits)
  ) u_carry (
      .clk_i,
      .sums_i (sums),
      .limbs_o(product_o)
  );
endmodule
