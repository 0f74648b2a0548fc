// The registers that await the products under way, with the oldest first.
module binary_targets #(
    parameter int Bits = 3
) (
    input  logic       clk_i,
    input  logic       clear_i,
    input  logic       push_i,
    input  logic [4:0] target_i,
    input  logic       pop_i,
    output logic       empty_o,
    output logic [4:0] target_o
);
  import binary_pkg::increment;

  logic [4:0] targets[2**Bits];
  logic [Bits-1:0] newest_q, oldest_q, after_oldest;
  assign target_o = targets[oldest_q];
  assign after_oldest = Bits'(increment(10'(oldest_q)));

  always_ff @(posedge clk_i) begin
    if (pop_i) begin
      oldest_q <= after_oldest;
      empty_o  <= after_oldest == newest_q;
    end
    if (push_i) begin
      targets[newest_q] <= target_i;
      newest_q <= Bits'(increment(10'(newest_q)));
      empty_o <= 1'b0;
    end
    if (clear_i) {newest_q, oldest_q, empty_o} <= {Bits'(0), Bits'(0), 1'b1};
  end
endmodule
