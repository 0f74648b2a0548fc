// Carries a stream between dies, through a row of skid buffers that the placer can spread out.
module shell_crossing #(
    parameter int unsigned Width  = 33,
    parameter int unsigned Stages = 1
) (
    input logic clk_i,
    input logic rst_i,

    input  logic             in_valid_i,
    output logic             in_ready_o,
    input  logic [Width-1:0] in_data_i,
    output logic             out_valid_o,
    input  logic             out_ready_i,
    output logic [Width-1:0] out_data_o
);
  logic valid[Stages+1], ready[Stages+1];
  logic [Width-1:0] data[Stages+1];
  logic [Stages-1:0] resets;

  assign {valid[0], data[0], in_ready_o} = {in_valid_i, in_data_i, ready[0]};
  assign {out_valid_o, out_data_o, ready[Stages]} = {valid[Stages], data[Stages], out_ready_i};

  shell_delay #(
      .Stages(Stages)
  ) u_resets (
      .clk_i,
      .level_i (rst_i),
      .levels_o(resets)
  );

  for (genvar stage = 0; stage < Stages; stage++) begin : gen_stages
    shell_skid #(
        .Width(Width)
    ) u_skid (
        .clk_i,
        .rst_i(resets[stage]),
        .in_valid_i(valid[stage]),
        .in_ready_o(ready[stage]),
        .in_data_i(data[stage]),
        .out_valid_o(valid[stage+1]),
        .out_ready_i(ready[stage+1]),
        .out_data_o(data[stage+1])
    );
  end
endmodule
