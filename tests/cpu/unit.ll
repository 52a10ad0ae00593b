; Entries for cpu_test.c, in the form that the compiler gives them.
@vm_memory = external global [0 x i8]

declare i64 @vm_lookup(i32)
declare void @vm_raise_division() noreturn
declare i32 @vm_handler_enter(ptr) returns_twice
declare void @vm_handler_leave(ptr)

; The word at a reference, plus the answer to question 100.
define void @add_answer(ptr %arguments, ptr %results, i32 %count) {
  %reference = load i32, ptr %arguments
  %wide = zext i32 %reference to i64
  %address = getelementptr i64, ptr @vm_memory, i64 %wide
  %word = load i32, ptr %address
  %answer = call i64 @vm_lookup(i32 100)
  %narrow = trunc i64 %answer to i32
  %sum = add i32 %word, %narrow
  store i32 %sum, ptr %results
  ret void
}

; Counts down to 0, and then raises from one of two calls that differ only in their sites.
define internal void @descend(i32 %depth, i1 %first) !dbg !10 {
  %bottom = icmp eq i32 %depth, 0
  br i1 %bottom, label %choose, label %deeper
deeper:
  %next = sub i32 %depth, 1
  tail call void @descend(i32 %next, i1 %first), !dbg !DILocation(line: 7, scope: !10)
  ret void
choose:
  br i1 %first, label %one, label %other
one:
  call void @vm_raise_division(), !dbg !DILocation(line: 8, scope: !10)
  unreachable
other:
  call void @vm_raise_division(), !dbg !DILocation(line: 100009, scope: !10)
  unreachable
}

; Gives its first argument back if descend throws.
define void @catch(ptr %arguments, ptr %results, i32 %count) !dbg !11 {
  %handler = alloca [24 x i64]
  %depth = load i32, ptr %arguments
  %second = getelementptr i32, ptr %arguments, i32 1
  %first = load i1, ptr %second
  %again = call i32 @vm_handler_enter(ptr %handler)
  %thrown = icmp ne i32 %again, 0
  br i1 %thrown, label %caught, label %try
try:
  call void @descend(i32 %depth, i1 %first), !dbg !DILocation(line: 3, scope: !11)
  unreachable
caught:
  call void @vm_handler_leave(ptr %handler)
  store i32 %depth, ptr %results
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Java, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "unit", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!10 = distinct !DISubprogram(name: "descend", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!11 = distinct !DISubprogram(name: "catch", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
