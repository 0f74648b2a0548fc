// The register file. Only a claim is taken from anyone but the owner.
module shell_registers
  import shell_pkg::*;
  import shell_stream_pkg::*;
#(
    parameter logic [RegDescriptionWords-1:0][31:0] Description = '0,
    parameter sizes_t Sizes = '0
) (
    input logic    clk_i,
    input logic    rst_i,
    input logic    clearing_i,
    input config_t config_i,
    input logic [31:0] sensors_i,

    input  logic        write_i,
    input  logic [11:0] write_addr_i,
    input  logic [31:0] write_data_i,
    input  logic [11:0] read_addr_i,
    output logic [31:0] read_data_o,   // One cycle later.

    output logic        claim_o,
    output logic [15:0] claimant_o,
    output logic        renew_o,
    output logic        close_o,
    input  logic [15:0] session_i,
    input  logic        open_i,

    output position_t         submitted_o,
    output position_t         released_o,
    input  position_t         taken_i,
    input  position_t         replied_i,
    input  logic      [  2:0] error_i,
    output logic              host_ring_o,
    output logic      [63:16] host_addr_o,

    input logic        engine_beat_i,  // From the engines' clock.
    input logic        answered_i,
    input logic [31:0] cycles_i,
    input logic [11:0] pairings_i
);
  signed_t written;
  logic [11:0] addr_q;
  logic [15:0] value_q;
  logic [3:1][15:0] host_addr_q;
  logic snapshot_q, beat, beat_q;

  function automatic logic owner_wrote(logic [11:0] register);
    return renew_o && addr_q == register;
  endfunction

  assign written = write_data_i;
  assign host_addr_o = host_addr_q;

  always_ff @(posedge clk_i) begin
    if (write_i) {addr_q, claimant_o, value_q} <= {write_addr_i, written};
    claim_o <= write_i && write_addr_i == RegClaim;
    renew_o <= write_i && open_i && written.session == session_i;
    close_o <= owner_wrote(RegClose);
    snapshot_q <= owner_wrote(RegSnapshot);
    if (owner_wrote(RegSubmit)) submitted_o <= position_t'(value_q);
    if (owner_wrote(RegRelease)) released_o <= position_t'(value_q);
    if (owner_wrote(RegHostRing) && value_q == RingStart && config_i.host_ring) host_ring_o <= 1'b1;
    for (int word = 1; word < RegHostRingWords; word++) begin
      if (owner_wrote(RegHostRing + 12'(4 * word)) && !host_ring_o) host_addr_q[word] <= value_q;
    end
    if (clearing_i) {submitted_o, released_o, host_ring_o, host_addr_q} <= '0;
    beat_q <= beat;
  end

  shell_synchroniser u_beat (
      .clk_i,
      .level_i(engine_beat_i),
      .level_o(beat)
  );

  logic [1:0][31:0] cycles, busy_cycles, pairings;

  shell_counter u_cycles (
      .add_i(beat != beat_q),
      .step_i(32'd32),
      .snapshot_i(snapshot_q),
      .count_o(cycles),
      .*
  );
  shell_counter u_busy_cycles (
      .add_i(answered_i),
      .step_i(cycles_i),
      .snapshot_i(snapshot_q),
      .count_o(busy_cycles),
      .*
  );
  shell_counter u_pairings (
      .add_i(answered_i),
      .step_i(32'(pairings_i)),
      .snapshot_i(snapshot_q),
      .count_o(pairings),
      .*
  );

  always_ff @(posedge clk_i) begin
    case (read_addr_i)
      RegMagic: read_data_o <= Magic;
      RegVersion: read_data_o <= InterfaceVersion;
      RegConfig: read_data_o <= config_i;
      RegState:
      read_data_o <= state_t'{
          session: session_i,
          ready: !clearing_i,
          error: error_i,
          host_ring: host_ring_o,
          default: '0
      };
      RegSizes: read_data_o <= Sizes;
      RegDoorbells:
      read_data_o <= doorbells_t'{submitted: submitted_o, released: released_o, default: '0};
      RegProgress: read_data_o <= progress_t'{taken: taken_i, replied: replied_i, default: '0};
      RegHostRing + 12'd4: read_data_o <= 32'(host_addr_q[1]);
      RegHostRing + 12'd8: read_data_o <= 32'(host_addr_q[2]);
      RegHostRing + 12'd12: read_data_o <= 32'(host_addr_q[3]);
      RegCycles, RegCycles + 12'd4: read_data_o <= cycles[read_addr_i[2]];
      RegBusyCycles, RegBusyCycles + 12'd4: read_data_o <= busy_cycles[read_addr_i[2]];
      RegPairings, RegPairings + 12'd4: read_data_o <= pairings[read_addr_i[2]];
      RegSensors: read_data_o <= sensors_i;
      default: read_data_o <= '0;
    endcase
    if (read_addr_i[11:7] == RegDescription[11:7]) read_data_o <= Description[read_addr_i[6:2]];
  end

`ifdef FORMAL
  `include "shell_registers.svh"
`endif
endmodule
