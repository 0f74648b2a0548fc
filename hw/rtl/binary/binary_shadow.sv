// A copy of a register, which takes what the register takes. damaged_o follows a cycle after the
// two differ. It sees a flipped flip-flop, and not a fault in the logic that feeds them both.
module binary_shadow #(
    parameter int Width = 8
) (
    input  logic             clk_i,
    input  logic             clear_i,
    input  logic             enable_i,
    input  logic [Width-1:0] next_i,
    input  logic [Width-1:0] value_i,
    output logic             damaged_o
);
  (* dont_touch = "yes" *)  // or synthesis would merge it with the register
  logic [Width-1:0] copy_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) copy_q <= '0;
    else if (enable_i) copy_q <= next_i;
    damaged_o <= copy_q != value_i;
  end
endmodule
