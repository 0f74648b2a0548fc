// Who owns the card. A session begins with a claim, and ends when its owner closes it or falls
// silent for 2^LeaseBits cycles, or the board asks. The card then clears itself on both clocks.
module shell_session #(
    parameter int unsigned LeaseBits = 31,
    parameter int unsigned ScrubBits = 11
) (
    input logic clk_i,
    input logic rst_i,
    input logic clear_i,

    input  logic        claim_i,
    input  logic [15:0] claimant_i,
    input  logic        renew_i,
    input  logic        close_i,
    output logic [15:0] session_o,
    output logic        open_o,

    output logic                 clearing_o,       // Resets all on this clock but the ports.
    output logic [ScrubBits-1:0] scrub_addr_o,     // Takes every value while clearing_o is high.
    input  logic                 quiet_i,          // No write to host memory is under way.
    output logic                 engines_clear_o,
    input  logic                 engines_cleared_i
);
  // A four-phase handshake with shell_engine_reset.
  typedef enum logic [1:0] {
    Withdraw,
    Ask,
    Finish,
    Ready
  } state_e;

  state_e state_q;
  logic [LeaseBits:0] silence_q;
  logic scrubbed_q, cleared;

  shell_synchroniser u_cleared (
      .clk_i,
      .level_i(engines_cleared_i),
      .level_o(cleared)
  );

  always_ff @(posedge clk_i) begin
    silence_q <= renew_i || !open_o ? '0 : silence_q + 1'b1;
    if (state_q == Withdraw) scrub_addr_o <= '0;
    else if (clearing_o) scrub_addr_o <= ScrubBits'(shell_stream_pkg::increment(20'(scrub_addr_o)));
    scrubbed_q <= state_q == Ask && (scrubbed_q || scrub_addr_o == '1);

    case (state_q)
      Withdraw:
      if (!cleared) begin
        state_q <= Ask;
        engines_clear_o <= 1'b1;
      end
      Ask:
      if (cleared && scrubbed_q && quiet_i) begin
        state_q <= Finish;
        engines_clear_o <= 1'b0;
      end
      Finish:
      if (!cleared) begin
        state_q <= Ready;
        clearing_o <= 1'b0;
      end
      default: if (claim_i && !open_o) {session_o, open_o} <= {claimant_i, claimant_i != '0};
    endcase

    if (rst_i || (state_q == Ready && (clear_i || close_i || silence_q[LeaseBits]))) begin
      state_q <= Withdraw;
      clearing_o <= 1'b1;
      {engines_clear_o, session_o, open_o} <= '0;
    end
  end

`ifdef FORMAL
  `include "shell_session.svh"
`endif
endmodule
