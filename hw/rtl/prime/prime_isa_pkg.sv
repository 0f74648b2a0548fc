// Generated from hw/spec/prime_isa.toml by `python -m toolchain.generate`. Do not edit.
package prime_isa_pkg;
  // verilator lint_off UNUSEDPARAM
  // Where a command holds its number of pairs
  localparam int unsigned PairsShift = 8;
  // The operation
  localparam int unsigned OpLow = 28;
  // Its width
  localparam int unsigned OpBits = 4;
  // Idle slots after an instruction that goes to the lanes
  localparam int unsigned PauseLow = 26;
  // Its width
  localparam int unsigned PauseBits = 2;
  // How far the adder shifts its second operand left
  localparam int unsigned ShiftLow = 24;
  // Its width
  localparam int unsigned ShiftBits = 2;
  // In place of `shift`: adds 256 to the `d` of a `load`, or the `a` of a `store`
  localparam int unsigned FarLow = 24;
  // Its width
  localparam int unsigned FarBits = 1;
  // In place of `shift`, in the systolic engine: tells apart instructions of one code, or extends the `b` of a `mul`
  localparam int unsigned ModeLow = 24;
  // Its width
  localparam int unsigned ModeBits = 2;
  // The destination register
  localparam int unsigned DLow = 16;
  // Its width
  localparam int unsigned DBits = 8;
  // The first operand
  localparam int unsigned ALow = 8;
  // Its width
  localparam int unsigned ABits = 8;
  // The second operand
  localparam int unsigned BLow = 0;
  // Its width
  localparam int unsigned BBits = 8;
  // A count or an address, in place of `a` and `b`
  localparam int unsigned NLow = 0;
  // Its width
  localparam int unsigned NBits = 16;
  // Idle for `n` more slots
  localparam logic [3:0] OpWait = 4'h0;
  // `d = a + (b << shift)`
  localparam logic [3:0] OpAdd = 4'h1;
  // `d = a - (b << shift)`
  localparam logic [3:0] OpSub = 4'h2;
  // `d = a * b / R` modulo p, a little over p at most
  localparam logic [3:0] OpMul = 4'h3;
  // Set the lane's flag if `a` is negative, else clear it
  localparam logic [3:0] OpTest = 4'h4;
  // `d = a + b` where the flag is set, else `d = a`
  localparam logic [3:0] OpAddIf = 4'h5;
  // `d` = row `a + (lane & b)` of the buffer, modulo the lanes
  localparam logic [3:0] OpLoad = 4'h6;
  // Copy `a` to the lane's row of the buffer
  localparam logic [3:0] OpStore = 4'h7;
  // Fill each row with `n` words of the payload, low word first
  localparam logic [3:0] OpReceive = 4'h8;
  // Append the low `n` words of each row to the reply
  localparam logic [3:0] OpSend = 4'h9;
  // Fill row 0 with the `n` words that follow in the program
  localparam logic [3:0] OpLiteral = 4'ha;
  // Report the frame's pairs to the shell's counter
  localparam logic [3:0] OpCount = 4'hb;
  // Go to `n`, unless the command has a bit of `d` set
  localparam logic [3:0] OpJumpUnless = 4'hc;
  // Go to `n` and remember the way back; calls do not nest
  localparam logic [3:0] OpCall = 4'hd;
  // Go back to the word after the last `call`
  localparam logic [3:0] OpReturn = 4'he;
  // End the frame, and clear all state unless the job continues
  localparam logic [3:0] OpEnd = 4'hf;
  // Count the places of kept values from `n`
  localparam logic [3:0] OpSeek = 4'h0;
  // Its mode
  localparam logic [1:0] ModeSeek = 2'h1;
  // Keep lane 0's `a` in place `b`
  localparam logic [3:0] OpKeep = 4'h7;
  // Its mode
  localparam logic [1:0] ModeKeep = 2'h2;
  // Start to invert lane 0's `a` modulo p, up to its sign
  localparam logic [3:0] OpInvert = 4'h7;
  // Its mode
  localparam logic [1:0] ModeInvert = 2'h3;
  // The narrow side of a DSP tile, unsigned
  localparam int unsigned DigitBits = 17;
  // The wide side of a DSP tile, unsigned
  localparam int unsigned ColumnBits = 26;
  // The most that a lane adds in one cycle
  localparam int unsigned LimbBits = 102;
  // Cycles from an addition to the first instruction that may read it
  localparam int unsigned AddLatency = 4;
  // The lanes that share an adder in the systolic engine, and so the cycles of its slot
  localparam int unsigned Banks = 2;
  // The slots from an addition to its first use, in the systolic engine
  localparam int unsigned BankedAddLatency = 3;
  // The most that its lanes add in one cycle
  localparam int unsigned SystolicLimbBits = 50;
  // The sum of a column of its reducer
  localparam int unsigned FoldSumBits = 46;
  // How many values it can keep for all lanes
  localparam int unsigned KeptPlaces = 1024;
  // The `mode` of a `mul` whose `b` is the place of a kept value
  localparam int unsigned KeptSource = 1;
  // The `mode` of a `mul` whose second factor is the inverter's result
  localparam int unsigned InverseSource = 2;
  // Where the bias and the multiplier's constants begin in an image
  localparam int unsigned TableAddress = 1;
  // The cycles by which a round of the MMM core outlasts its operand's words
  localparam int unsigned SerialIdlePhases = 4;
  // The cycles from the start of such a round until its sum is about to come out
  localparam int unsigned SerialLead = 13;
  // The Fp2 unit's latency and issue interval, likewise
  localparam int unsigned KaratsubaCycles = 550;
  // verilator lint_on UNUSEDPARAM
endpackage
