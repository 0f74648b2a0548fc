// What the shell's modules share besides the register map.
package shell_stream_pkg;
  // One word of a frame.
  typedef struct packed {
    logic last;
    logic [31:0] word;
  } beat_t;

  // One word of a request, on its way to an engine.
  typedef struct packed {
    logic [4:0] engine;
    beat_t beat;
  } dealt_t;

  // A count of lines in a ring, since the session began.
  typedef logic [14:0] position_t;

  // A step of 1 in LUTs, for the counts that are also loaded or compared: more logic beside a carry
  // chain would break the depth rule.
  function automatic logic [19:0] increment(logic [19:0] count);
    logic [19:0] carries;
    carries = {count[18:0], 1'b1};
    for (int span = 1; span < 20; span *= 2) carries &= ~(~carries << span);
    return count ^ carries;
  endfunction

  function automatic logic [19:0] decrement(logic [19:0] count);
    return ~increment(~count);
  endfunction
endpackage
