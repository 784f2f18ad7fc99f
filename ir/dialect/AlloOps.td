// Every op of the dialect. TableGen starts here.
include "ir/dialect/DataflowOps.td"
include "ir/dialect/ScheduleOps.td"
include "ir/dialect/ValueOps.td"
