/*
 * The one table about the JDK. A row names a package, classes in it and methods of those, and states facts
 * about them. What is known of a method is the union of all the rows that match it.
 *
 * Names are lists of patterns with spaces between them. A * stands for any text. A pattern that starts with !
 * takes names out again, and the last one that matches decides. A package that ends in * takes in those below
 * it. A row with no methods holds for the whole class. So
 *
 *     {"java/lang", "Math StrictMath", "* !random", {.traits = JDK_PURE}}
 *
 * says that the methods of those two classes are pure, except `random`. A row that gives substitutes
 * names exactly one class.
 */
#include "bytecode/classfile/jdk.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/details.h"

typedef struct {
    const char *package, *classes, *methods;
    jdk_facts facts;
} jdk_row;

#define LANG "java/lang"
#define UTIL "java/util"
#define CONCURRENT "java/util/concurrent"
#define ATOMIC "java/util/concurrent/atomic"
#define LOCKS "java/util/concurrent/locks"
#define TIME "java/time"
#define STREAM "java/util/stream"

#define BOXES "Boolean Byte Character Short Integer Long Float Double"
#define MATH "Math StrictMath"
#define COLLECTIONS "*Collection *List *Set *Map *Map$Entry *Deque *Queue"
#define STREAMS "Stream IntStream LongStream DoubleStream"

static const char threads[] = "a device has no threads of its own; do this on the host";
static const char waiting[] = "a device cannot wait for another thread, because it runs one call at a time; "
                              "wait on the host";
static const char formatters[] = "a device can use a DateTimeFormatter only to format and to parse whole "
                                 "texts; do this on the host";
static const char files[] = "a device has no files or sockets";
static const char reflection[] = "a device has no general reflection";
static const char own_calls[] = "Situ's own calls work only on the host";

static const jdk_row rows[] = {
    /* Any class, the application's too where it inherits the method. */
    {"*", "*", "equals hashCode toString compareTo compare getClass ordinal name", {.traits = JDK_PURE}},
    {"*", "*", "printStackTrace parallel parallelStream", {.traits = JDK_NEEDS_HOST}},
    {"*", "*", "toString valueOf append format formatted join", {.traits = JDK_MAKES_TEXT}},
    {"", "[*", "clone", {.traits = JDK_PURE}},

    /* Objects, classes and exceptions. */
    {LANG, "Object", NULL, {.substitutes = "JavaLang$OfObject"}},
    {LANG, "Object", "getClass", {.operation = JDK_CLASS_OF}},
    {LANG, "Object", "wait notify notifyAll", {.traits = JDK_NEEDS_HOST}},
    {LANG, "Object", "notify notifyAll", {.traits = JDK_ASKS_HOST}},
    {LANG, "Object", "wait", {.refusal = waiting}},
    {LANG,
     "*Object *Record *Exception *Error",
     "<init>",
     {.traits = JDK_PURE | JDK_LEAF | JDK_IGNORES_ARRAYS}},
    {LANG, "Record", NULL, {.form = CROSS_RECORD}},
    {LANG, "Enum", NULL, {.form = CROSS_ENUM, .substitutes = "JavaLang$OfEnum"}},
    {LANG, "Enum", "ordinal name", {.traits = JDK_LEAF}},
    {LANG, "Throwable", NULL, {.form = CROSS_THROWABLE, .substitutes = "JavaLang$OfThrowable"}},
    {LANG, "NullPointerException", NULL, {.substitutes = "JavaLang$OfNullPointerException"}},
    {LANG, "Class", NULL, {.traits = JDK_VALUE, .form = CROSS_MIRROR, .substitutes = "JavaLang$OfClass"}},
    {LANG, "Class", "* !cast !cannotCastMsg !asSubclass", {.refusal = reflection}},
    {LANG,
     "Class",
     "getName getSimpleName getTypeName getCanonicalName getPackageName descriptorString toString "
     "getModifiers getSuperclass getInterfaces getEnclosingClass getDeclaringClass arrayType "
     "getEnumConstants getEnumConstantsShared desiredAssertionStatus isArray isPrimitive isInterface isEnum "
     "isRecord isSealed isAnnotation isSynthetic isHidden isAnonymousClass isLocalClass isMemberClass",
     {.traits = JDK_ASKS_HOST}},
    {LANG, "Class", "desiredAssertionStatus", {.traits = JDK_ONLY_COMPUTES}},
    {UTIL, "Objects", NULL, {.traits = JDK_PURE}},
    {UTIL, "Objects", "requireNonNull", {.traits = JDK_INERT}},
    {UTIL, "Optional*", NULL, {.form = CROSS_RECORD}},
    {UTIL, "Optional*", "isPresent isEmpty get* orElse", {.traits = JDK_PURE}},

    /* Numbers. */
    {LANG, BOXES, NULL, {.form = CROSS_BOX}},
    {LANG, BOXES " String", NULL, {.traits = JDK_VALUE | JDK_LEAF}},
    {LANG, BOXES " String", "* !getChars !getBytes !toChars", {.traits = JDK_PURE}},
    {LANG, BOXES, "valueOf", {.operation = JDK_BOX}},
    {LANG, "Number", NULL, {.traits = JDK_PURE}},
    {LANG, "Integer Long", "bitCount", {.operation = JDK_BIT_COUNT}},
    {LANG, "Integer Long", "numberOfLeadingZeros", {.operation = JDK_LEADING_ZEROS}},
    {LANG, "Integer Long", "numberOfTrailingZeros", {.operation = JDK_TRAILING_ZEROS}},
    {LANG, "Float", NULL, {.substitutes = "Numbers$OfFloat"}},
    {LANG, "Float", "floatToRawIntBits intBitsToFloat", {.operation = JDK_SAME_BITS}},
    {LANG, "Double", NULL, {.substitutes = "Numbers$OfDouble"}},
    {LANG, "Double", "doubleToRawLongBits longBitsToDouble", {.operation = JDK_SAME_BITS}},
    {LANG, MATH, NULL, {.traits = JDK_LEAF | JDK_ONLY_COMPUTES}},
    {LANG, MATH, "* !random", {.traits = JDK_PURE}},
    {LANG, MATH, "random", {.traits = JDK_ASKS_HOST | JDK_NEEDS_HOST}},
    {LANG, MATH, "min", {.operation = JDK_MIN}},
    {LANG, MATH, "max", {.operation = JDK_MAX}},
    {LANG, MATH, "abs", {.operation = JDK_ABS}},
    {LANG, MATH, "sqrt", {.operation = JDK_SQRT}},
    {LANG, MATH, "pow", {.operation = JDK_POWER}},
    {LANG, "Math", NULL, {.substitutes = "Numbers$OfMath"}},
    {LANG, "Math", "sin cos tan exp log log10 pow cbrt sinh tanh", {.has_own_rounding = true}},
    {"java/math", "BigDecimal BigInteger", NULL, {.traits = JDK_OWNS_PARTS, .form = CROSS_RECORD}},
    {"jdk/internal/math", "FloatingDecimal", NULL, {.substitutes = "Numbers$OfFloatingDecimal"}},
    {"jdk/internal/math",
     "FloatingDecimal$BinaryToASCIIBuffer",
     NULL,
     {.substitutes = "Numbers$OfDigitBuffer"}},
    {"jdk/internal/math",
     "FormattedFloatingDecimal",
     NULL,
     {.substitutes = "Numbers$OfFormattedFloatingDecimal"}},

    /* Text. */
    {LANG, "String", NULL, {.form = CROSS_STRING, .substitutes = "Text$OfString"}},
    {LANG, "String", "intern", {.traits = JDK_ASKS_HOST}},
    {LANG, "StringBuilder", NULL, {.traits = JDK_LEAF}},
    {LANG, "StringBuilder", "<init>", {.traits = JDK_PURE}},
    {LANG, "StringBuilder", "append", {.traits = JDK_CONTINUES}},
    {LANG, "StringBuilder", "append length charAt reverse", {.traits = JDK_CHANGES_ONLY_RECEIVER}},
    {LANG, "StringBuilder StringBuffer", "append* insert* delete* set*", {.traits = JDK_MUTATES}},
    {"java/nio/charset", "Charset", "forName isSupported", {.traits = JDK_ASKS_HOST}},
    {"java/nio/charset", "Charset", NULL, {.form = CROSS_ENUM}},
    {LANG, "ConditionalSpecialCasing", "to*", {.traits = JDK_ASKS_HOST}},
    {"java/text", "DecimalFormatSymbols", "getInstance", {.traits = JDK_ASKS_HOST}},
    {"sun/util/locale/provider*", "*", NULL, {.refusal = "a device has no locale data; do this on the host"}},

    /* Other immutable values. Those that the JDK tells apart by identity are made on the host. */
    {UTIL, "UUID HexFormat KeyValueHolder", NULL, {.form = CROSS_RECORD}},
    {UTIL, "UUID", "randomUUID nameUUIDFromBytes", {.traits = JDK_ASKS_HOST | JDK_NEEDS_HOST}},
    {UTIL, "HexFormat Locale", NULL, {.traits = JDK_OWNS_PARTS, .form = CROSS_RECORD}},
    {UTIL,
     "Locale",
     "setDefault getFormatLocale getDisplay* getISO* getAvailableLocales forLanguageTag toLanguageTag of",
     {.traits = JDK_ASKS_HOST}},
    {UTIL, "Locale", "setDefault", {.traits = JDK_NEEDS_HOST}},
    {"sun/util/locale", "BaseLocale", NULL, {.form = CROSS_ENUM}},
    {"sun/util/locale", "BaseLocale", "getInstance", {.traits = JDK_ASKS_HOST}},
    {UTIL, "Currency", NULL, {.form = CROSS_ENUM}},
    {UTIL, "Currency", "getInstance getAvailable* getSymbol getDisplayName", {.traits = JDK_ASKS_HOST}},
    {"java/util/regex", "Pattern", NULL, {.traits = JDK_OWNS_PARTS, .form = CROSS_RECORD}},
    {"java/math", "MathContext", NULL, {.form = CROSS_RECORD}},
    {"java/net", "URI", NULL, {.form = CROSS_RECORD}},
    {"java/nio", "ByteOrder", NULL, {.form = CROSS_ENUM}},
    {LANG, "StackTraceElement", NULL, {.form = CROSS_RECORD}},

    /* Time. The host has the clock, the rules of zones and the names of days and months. */
    {TIME,
     "Duration Instant Local* MonthDay Offset* Period Year YearMonth ZonedDateTime ZoneRegion Clock$*",
     NULL,
     {.form = CROSS_RECORD}},
    {TIME "/*",
     "*Date Chrono*Impl ValueRange DecimalStyle ZoneOffsetTransition*",
     NULL,
     {.form = CROSS_RECORD}},
    {TIME "*",
     "ZoneOffset ZoneRules *Chronology !Abstract* JapaneseEra WeekFields*",
     NULL,
     {.form = CROSS_ENUM}},
    {TIME, "* !Duration !Period", "parse", {.traits = JDK_ASKS_HOST}},
    {TIME, "*", "getDisplayName", {.traits = JDK_ASKS_HOST}},
    {TIME, "Clock", "currentInstant", {.traits = JDK_ASKS_HOST}},
    {TIME, "ZoneId", "of systemDefault getAvailableZoneIds", {.traits = JDK_ASKS_HOST}},
    {TIME, "ZoneOffset", NULL, {.substitutes = "Time$OfZoneOffset"}},
    {TIME "/*",
     "ZoneRules WeekFields DecimalStyle Chronology",
     "of ofLocale ofDefaultLocale",
     {.traits = JDK_ASKS_HOST}},
    {TIME "/format",
     "DateTimeFormatter",
     NULL,
     {.form = CROSS_STAND_IN, .substitutes = "Time$OfFormatter", .refusal = formatters}},
    {TIME "/format",
     "DateTimeFormatter",
     "format parse createError of* with* localizedBy get* toString",
     {.traits = JDK_ASKS_HOST}},

    /* Arrays. */
    {LANG, "System", "arraycopy", {.traits = JDK_WRITES_ANY_ARRAY, .operation = JDK_COPY_ARRAY}},
    {UTIL, "Arrays", NULL, {.traits = JDK_LEAF}},
    {UTIL, "Arrays", "copyOf copyOfRange binarySearch asList", {.traits = JDK_PURE}},
    {UTIL, "Arrays", "stream", {.traits = JDK_PURE | JDK_MAKES_CURSOR}},
    {"java/nio*", "*", NULL, {.traits = JDK_WRITES_ANY_ARRAY}},
    {"jdk/internal/util", "ByteArray", NULL, {.substitutes = "ByteViews$OfBigEndian"}},
    {"jdk/internal/util", "ByteArrayLittleEndian", NULL, {.substitutes = "ByteViews$OfLittleEndian"}},

    /* Collections. */
    {UTIL "*", "*", NULL, {.traits = JDK_HOLDS_ARGUMENTS}},
    {UTIL, COLLECTIONS " Iterator", NULL, {.traits = JDK_OF_COLLECTION}},
    {UTIL,
     COLLECTIONS,
     "get getOrDefault getKey getValue size isEmpty contains containsKey containsValue indexOf of keySet "
     "values entrySet subList subMap subSet headMap headSet tailMap tailSet first firstKey firstEntry last "
     "lastKey lastEntry floor floorKey floorEntry ceiling ceilingKey ceilingEntry lower lowerKey lowerEntry "
     "higher higherKey higherEntry",
     {.traits = JDK_PURE}},
    {UTIL, COLLECTIONS, "iterator stream", {.traits = JDK_PURE | JDK_MAKES_CURSOR}},
    {UTIL, COLLECTIONS, "get* computeIfAbsent peek*", {.traits = JDK_GIVES_ELEMENT}},
    {UTIL, COLLECTIONS, "add addAll put push pop poll peek", {.traits = JDK_CHANGES_ONLY_RECEIVER}},
    {UTIL,
     COLLECTIONS,
     "add* put* push* pop* poll* offer* remove* clear* set* merge* compute* replace* retain* sort*",
     {.traits = JDK_MUTATES}},
    {UTIL, "ArrayList ArrayDeque HashMap HashSet TreeMap TreeSet", "<init>", {.traits = JDK_PURE}},
    {UTIL, "List ArrayList", "get size isEmpty", {.traits = JDK_INDEXES_LIST}},
    {UTIL, "List ListIterator", "set sort replaceAll", {.traits = JDK_WRITES_LIST}},
    {UTIL, "Collections", NULL, {.traits = JDK_WRITES_LIST}},
    {UTIL, "Iterator", "hasNext next", {.traits = JDK_CHANGES_ONLY_RECEIVER}},
    {UTIL, "Map *HashMap AbstractMap SequencedMap", "get getOrDefault", {.traits = JDK_REORDERS}},
    {UTIL, "HashMap", NULL, {.substitutes = "Tables$OfHashMap"}},
    {UTIL, "ImmutableCollections$*", NULL, {.traits = JDK_HASH_TABLE}},
    {UTIL, "BitSet", "set clear flip", {.traits = JDK_MUTATES}},

    /* Streams. */
    {STREAM, "*", NULL, {.traits = JDK_OF_STREAM}},
    {STREAM, STREAMS, "of range rangeClosed", {.traits = JDK_PURE | JDK_MAKES_CURSOR}},
    {STREAM,
     STREAMS,
     "map* filter boxed as*Stream limit skip sorted distinct",
     {.traits = JDK_CONTINUES | JDK_CHANGES_ONLY_RECEIVER}},
    {STREAM,
     STREAMS,
     "sum count min max average reduce toList toArray *Match findFirst",
     {.traits = JDK_CHANGES_ONLY_RECEIVER}},

    /* Threads, and what they share. */
    {LANG,
     "Thread",
     NULL,
     {.traits = JDK_NEEDS_HOST,
      .is_host_only = true,
      .form = CROSS_STAND_IN,
      .substitutes = "Threads$OfThread"}},
    {LANG, "Thread VirtualThread", "* !onSpinWait", {.refusal = threads}},
    {LANG,
     "Thread VirtualThread",
     "getName setName getId threadId getPriority isDaemon isVirtual isAlive interrupt interrupted "
     "isInterrupted toString sleep yield",
     {.traits = JDK_ASKS_HOST}},
    {LANG, "Thread", "sleep yield", {.waits = true}},
    {LANG, "*ThreadLocal", NULL, {.traits = JDK_NEEDS_HOST}},
    {LANG, "ThreadLocal", NULL, {.form = CROSS_STAND_IN, .substitutes = "Threads$OfThreadLocal"}},
    {LANG, "ThreadLocal", "* !<init> !withInitial !initialValue", {.refusal = threads}},
    {LANG, "InheritableThreadLocal ScopedValue*", NULL, {.refusal = threads}},
    {LANG, "ThreadGroup ScopedValue*", NULL, {.form = CROSS_BOUND}},
    {UTIL, "Timer", NULL, {.traits = JDK_NEEDS_HOST, .form = CROSS_BOUND}},
    {CONCURRENT,
     "ForkJoinPool ThreadPoolExecutor ThreadPerTaskExecutor",
     NULL,
     {.form = CROSS_BOUND, .refusal = threads}},
    {CONCURRENT,
     "*Executor* *Future* *Pool* *Latch* *ThreadLocal* *Blocking* *Transfer* SynchronousQueue DelayQueue "
     "Semaphore CyclicBarrier Phaser Exchanger TimeUnit",
     NULL,
     {.traits = JDK_NEEDS_HOST}},
    {CONCURRENT, "ForkJoinTask", "invoke* fork join", {.refusal = threads}},
    {CONCURRENT, "ThreadLocalRandom", NULL, {.substitutes = "Threads$OfThreadLocalRandom"}},
    {LOCKS, "*", NULL, {.traits = JDK_NEEDS_HOST}},
    {LOCKS, "AbstractQueuedSynchronizer", NULL, {.substitutes = "Locks$OfSynchronizer"}},
    {LOCKS, "AbstractQueuedLongSynchronizer", NULL, {.substitutes = "Locks$OfLongSynchronizer"}},
    {LOCKS, "AbstractQueuedSynchronizer$ConditionObject", NULL, {.substitutes = "Locks$OfCondition"}},
    {LOCKS, "*ThreadLocalHoldCounter", NULL, {.may_start_afresh = true}},
    {LOCKS, "LockSupport", NULL, {.substitutes = "Locks$OfLockSupport", .refusal = waiting}},
    {LOCKS, "LockSupport", "unpark parkNanos parkUntil", {.traits = JDK_ASKS_HOST}},
    {LOCKS, "LockSupport", "park*", {.waits = true}},
    {CONCURRENT,
     "*Map *Queue *List",
     "add* put* poll* offer* remove* clear* merge* compute*",
     {.traits = JDK_MUTATES}},
    {CONCURRENT, "ConcurrentHashMap", NULL, {.substitutes = "Tables$OfHashMap"}},
    {ATOMIC, "*", "*And* set add increment decrement", {.traits = JDK_MUTATES}},
    {ATOMIC,
     "AtomicInteger AtomicLong AtomicBoolean AtomicIntegerArray AtomicLongArray",
     NULL,
     {.traits = JDK_LEAF}},
    {ATOMIC, "AtomicInteger AtomicLong AtomicBoolean", "<init>", {.traits = JDK_PURE}},
    {ATOMIC, "AtomicBoolean", NULL, {.substitutes = "JdkInternals$OfAtomicBoolean"}},
    {ATOMIC, "AtomicReference", NULL, {.substitutes = "JdkInternals$OfAtomicReference"}},

    /* The process, its files and the world outside. */
    {LANG, "System", NULL, {.substitutes = "JavaLang$OfSystem"}},
    {LANG, "System", "* !arraycopy !identityHashCode !lineSeparator", {.traits = JDK_NEEDS_HOST}},
    {LANG,
     "System",
     "nanoTime currentTimeMillis getProperty setProperty clearProperty getenv lineSeparator setOut setErr",
     {.traits = JDK_ASKS_HOST}},
    {LANG, "Runtime", NULL, {.traits = JDK_NEEDS_HOST, .substitutes = "JavaLang$OfRuntime"}},
    {LANG, "Runtime", "availableProcessors", {.traits = JDK_ASKS_HOST}},
    {LANG, "Runtime", "* !getRuntime", {.refusal = "a device has no process of its own"}},
    {LANG, "Process Module", NULL, {.form = CROSS_BOUND}},
    {LANG, "Process ProcessBuilder", NULL, {.traits = JDK_NEEDS_HOST}},
    {"java/io", "* !String* !CharArray* !ByteArray* !*Exception*", NULL, {.traits = JDK_NEEDS_HOST}},
    {"java/io", "File FileInputStream FileOutputStream RandomAccessFile", NULL, {.refusal = files}},
    {"java/io", "FileDescriptor", NULL, {.form = CROSS_BOUND}},
    {"java/io",
     "PrintStream",
     NULL,
     {.is_host_only = true, .form = CROSS_STAND_IN, .substitutes = "Text$OfPrintStream"}},
    {"java/io",
     "PrintStream",
     "print println write writeBytes flush close checkError",
     {.traits = JDK_ASKS_HOST}},
    {"java/io",
     "PrintStream",
     "* !append !printf",
     {.refusal = "a device can print only to the host's streams"}},
    {"java/nio", "MappedByteBuffer", NULL, {.form = CROSS_BOUND}},
    {"java/nio/file", "File*", NULL, {.refusal = files}},
    {"java/nio/file", "FileSystem", NULL, {.form = CROSS_BOUND}},
    {"java/net", "Socket ServerSocket", NULL, {.refusal = files}},
    {"java/net", "SocketImpl", NULL, {.form = CROSS_BOUND}},
    {"java/util/zip", "CRC32", NULL, {.substitutes = "Checksums$OfCrc32"}},
    {"java/util/zip", "Adler32", NULL, {.substitutes = "Checksums$OfAdler32"}},
    {"java/util/zip", "Deflater Inflater", NULL, {.form = CROSS_BOUND}},
    {UTIL, "Scanner", NULL, {.traits = JDK_NEEDS_HOST}},
    {"java/nio/file* java/nio/channels* java/net* java/sql* java/awt* java/time* java/util/logging* "
     "java/util/prefs* java/util/zip* java/security* javax/*",
     "*",
     NULL,
     {.traits = JDK_NEEDS_HOST}},

    /* Reflection, and the JDK's insides. */
    {LANG,
     "ClassLoader ClassValue StackWalker StackFrameInfo",
     NULL,
     {.form = CROSS_BOUND, .refusal = reflection}},
    {"java/lang/reflect java/lang/invoke", "*", NULL, {.traits = JDK_NEEDS_HOST | JDK_WRITES_ANY_ARRAY}},
    {"java/lang/reflect", "AccessibleObject", NULL, {.form = CROSS_BOUND}},
    {"java/lang/reflect", "Array", NULL, {.substitutes = "JavaLang$OfArray"}},
    {"java/lang/reflect", "Proxy", NULL, {.refusal = reflection}},
    {"java/lang/invoke",
     "MethodHandle MethodHandles$Lookup MethodType *Name CallSite",
     NULL,
     {.form = CROSS_BOUND}},
    {"java/lang/invoke",
     "VarHandle",
     NULL,
     {.form = CROSS_STAND_IN, .substitutes = "VariableHandles$OfVarHandle"}},
    {"java/lang/invoke", "*VarHandle*", "* !*Fence", {.refusal = reflection}},
    {"java/lang/ref", "Cleaner", NULL, {.form = CROSS_BOUND}},
    {"jdk/internal/foreign* jdk/internal/vm", "*", NULL, {.form = CROSS_BOUND}},
    {"java/lang/invoke", "Method*", NULL, {.refusal = reflection}},
    {"java/lang/ref", "*", NULL, {.traits = JDK_NEEDS_HOST}},
    {"java/lang/ref", "Reference", NULL, {.form = CROSS_BOUND, .substitutes = "JavaLang$OfReference"}},
    {"jdk/internal/access",
     "SharedSecrets",
     "getJavaUtil* getJavaNio* getJavaIO*",
     {.traits = JDK_ASKS_HOST}},
    {"jdk/internal/misc", "Unsafe", NULL, {.substitutes = "JdkInternals$OfUnsafe"}},

    /* What a call that waits in a queue depends on. */
    {LANG, "System", "arraycopy", {.traits = JDK_BORROWS_ARRAYS}},
    {LANG, "String StringBuilder", NULL, {.traits = JDK_BORROWS_ARRAYS}},
    {UTIL "*", "*Random", "nextBytes", {.traits = JDK_BORROWS_ARRAYS}},
    {ATOMIC, "Atomic*", "*And* *set* *Set*", {.signals = true}},
    {LOCKS, "*", "*nlock* release*", {.signals = true}},
    {UTIL, "Arrays", "* !asList !stream !spliterator", {.traits = JDK_BORROWS_ARRAYS}},
    {UTIL, "Arrays", "copyOf copyOfRange", {.traits = JDK_MAKES_ARRAY}},
    {"", "[*", "clone", {.traits = JDK_MAKES_ARRAY}},
    {UTIL, "Arrays", "equals deep* hashCode toString compare* mismatch", {.traits = JDK_PURE}},
    {UTIL, "Collections", "binarySearch min max frequency empty* singleton*", {.traits = JDK_PURE}},
    {UTIL,
     "ArrayList LinkedList ArrayDeque PriorityQueue *HashMap *HashSet TreeMap TreeSet BitSet Random",
     NULL,
     {.traits = JDK_STANDS_ALONE}},
    {ATOMIC, "AtomicInteger* AtomicLong* AtomicBoolean", NULL, {.traits = JDK_STANDS_ALONE}},
    {UTIL, "*Iterator* Enumeration Spliterator*", NULL, {.traits = JDK_OF_ITERATOR}},
    {LANG, "Class", "is* cast get*Name", {.traits = JDK_INERT}},
    {UTIL,
     COLLECTIONS " Iterator",
     "size isEmpty clear iterator hasNext next keySet values entrySet getKey getValue stream",
     {.compares = COMPARES_NOTHING}},
    {UTIL,
     "*List *Deque",
     "add* get* set push pop poll* peek* offer* removeFirst removeLast",
     {.compares = COMPARES_NOTHING}},
    {UTIL,
     "*Map *Set",
     "get getOrDefault put putIfAbsent add contains containsKey floor* ceiling* lower* higher*",
     {.compares = COMPARES_KEY}},
    {LANG " " UTIL " " STREAM " " ATOMIC " java/util/function java/util/regex java/math",
     "* !*Calendar !Date !*TimeZone !*Bundle !Formatter !Properties !Service* !Package !Module* !Process* "
     "!*Updater !Weak*",
     NULL,
     {.is_portable = true}},
    {CONCURRENT, "Concurrent* CopyOnWrite*", NULL, {.is_portable = true}},
    {"", "[*", NULL, {.is_portable = true}},
    {"java/util/function", "*", NULL, {.traits = JDK_OF_FUNCTION}},
    {LANG " " UTIL, "Runnable Comparator Comparable", NULL, {.traits = JDK_OF_FUNCTION}},
    {"java/io", "PrintStream", NULL, {.traits = JDK_USES_HOST_STATE}},
    {"*", "*", "printStackTrace", {.traits = JDK_USES_HOST_STATE}},
    {LANG, "*ThreadLocal", "get set remove", {.traits = JDK_USES_HOST_STATE}},
    {LANG, "Thread", "getName setName *nterrupted", {.traits = JDK_USES_HOST_STATE}},
    {"java*", "*", "parallel*", {.traits = JDK_SEES_ALL}},
    {LANG, "Object", "wait notify notifyAll", {.traits = JDK_SEES_ALL}},
    {LANG, "Thread", "start* run join interrupt", {.traits = JDK_SEES_ALL}},
    {LANG, "System Runtime", "set* clearProperty exit halt", {.traits = JDK_SEES_ALL}},
    {UTIL, "Locale TimeZone", "setDefault", {.traits = JDK_SEES_ALL}},
    {UTIL, "Timer", NULL, {.traits = JDK_SEES_ALL}},
    {CONCURRENT,
     "*Executor* *Future* *Completion* *Pool* *Task *Action *Latch *Barrier Semaphore Phaser Exchanger "
     "*Blocking* Synchronous* *Transfer* Delay*",
     NULL,
     {.traits = JDK_SEES_ALL}},
    {"java/util/concurrent/locks", "Condition LockSupport", NULL, {.traits = JDK_SEES_ALL}},
    {"java/lang/reflect java/lang/invoke",
     "Method Field Constructor MethodHandle VarHandle",
     "* !getName",
     {.traits = JDK_SEES_ALL}},
    {ATOMIC, "*FieldUpdater", "* !newUpdater", {.traits = JDK_SEES_ALL}},
    {"java/io", "ObjectOutput*", "writeObject", {.traits = JDK_SEES_ALL}},

    /* General loops. */
    {LANG, "Class ConditionalSpecialCasing", NULL, {.is_repeatable = true}},
    {"java/nio/charset java/text sun/util/locale " TIME "*", "* !Clock", NULL, {.is_repeatable = true}},
    {UTIL, "Locale Currency", "* !setDefault", {.is_repeatable = true}},
    {LANG, "System", "getProperty getenv lineSeparator", {.is_repeatable = true}},
    {LANG, "Runtime", "availableProcessors", {.is_repeatable = true}},
    {LANG, MATH, "random", {.runs_in_loops = true}},
    {"jdk/internal/access", "SharedSecrets", NULL, {.is_repeatable = true}},
    {"situ/device",
     "Host",
     "close componentOf comparesItself field* format* variableOf zoneOffset",
     {.is_repeatable = true}},
    {"sun/nio/fs", "UnixPath", NULL, {.only_caches = true}},
    {"java/nio/file sun/nio/fs",
     "Path UnixPath",
     "toFile toUri toRealPath register",
     {.asks_host_in_loops = true}},
    {"java/nio/file", "FileSystems", "getDefault", {.asks_host_in_loops = true, .is_repeatable = true}},
    {"sun/nio/fs",
     "UnixFileSystem",
     "rootDirectory defaultDirectory",
     {.asks_host_in_loops = true, .is_repeatable = true}},
    {"java/nio/file sun/nio/fs",
     "Path Paths UnixPath",
     "* !toRealPath !register !forEach",
     {.is_repeatable = true}},
    {"situ",
     "*Array",
     "open* concatenate stack reshape",
     {.asks_host_in_loops = true, .is_repeatable = true}},
    {"situ/internal/array",
     "ResidentArray",
     "attributes dimensionNames",
     {.traits = JDK_ASKS_HOST | JDK_ONLY_COMPUTES, .asks_host_in_loops = true, .is_repeatable = true}},
    {"java/io",
     "Print* Buffered* File* Writer Reader InputStream OutputStream RandomAccessFile",
     NULL,
     {.does_input_output = true}},
    {"java/nio/file java/nio/channels java/util/logging",
     "Files *Channel Logger",
     NULL,
     {.does_input_output = true}},
    {"situ/internal/array", "ResidentArray", NULL, {.loop_substitutes = "LoopArrays"}},
    {"situ/device", "Host", "format", {.loop_substitutes = "Formats"}},
    {"situ/device", "LoopArrays", NULL, {.is_inlined = true}},
    {"situ/device", "Worker", "word", {.operation = JDK_READ_VIEW}},
    {"situ/device", "Worker", "forms", {.operation = JDK_ARRAY_FORMS}},
    {"situ/device", "Worker", "isBelow", {.operation = JDK_IS_BELOW}},
    {CONCURRENT "*", "* !ForkJoinTask !CountedCompleter !TimeUnit", NULL, {.synchronises = true}},
    {"java/lang/invoke", "VarHandle", NULL, {.synchronises = true}},
    {STREAM, "Sink", NULL, {.substitutes = "Pipelines$OfSink"}},
    {"situ/internal/loop", "Ranges", NULL, {.substitutes = "Pipelines$OfRanges"}},
    {STREAM, "*", NULL, {.names_its_fields = true}},
    {CONCURRENT, "ForkJoinTask CountedCompleter", NULL, {.names_its_fields = true}},

    /* Situ. */
    {"situ situ/*", "*", NULL, {.traits = JDK_NEEDS_HOST}},
    {"situ", "Situ", NULL, {.refusal = own_calls}},
    {"situ", "Situ", "devices deviceOf", {.traits = JDK_IGNORES_ARRAYS}},
    {"situ", "Device", NULL, {.traits = JDK_INERT}},
    {"situ", "Device", "id", {.traits = JDK_PURE}},
    {"situ/internal*",
     "* !Errands* !RealClass* !ResidentArray !Layout",
     NULL,
     {.form = CROSS_BOUND, .refusal = own_calls}},
    {"situ", "*Array", "get set dim length inOrder", {.is_inlined = true}},
    {"situ/internal/array",
     "ResidentArray",
     "position positionInOrder load loadAt store dim length rank",
     {.is_inlined = true}},
    {"situ/device", "Stored", NULL, {.is_inlined = true}},
    {"situ/device", "Stored", "read* !read !readConverted", {.operation = JDK_READ_STORED}},
    {"situ/device", "Stored", "write* !write", {.operation = JDK_WRITE_STORED}},
    {"situ/internal/array", "ResidentArray", NULL, {.form = CROSS_RESIDENT, .substitutes = "BorrowedArrays"}},
    {"situ/internal/array", "ResidentArray", "<init> close discard", {.refusal = own_calls}},
    {"situ", "*Array", NULL, {.traits = JDK_OWNS_PARTS | JDK_LEAF}},
    {"situ", "*Array", "reshape", {.traits = JDK_ASKS_HOST | JDK_ONLY_COMPUTES}},
    {"situ", "*Array", "get dim length rank shape toArray isFortranOrder", {.traits = JDK_PURE}},
    {"situ", "*Array", "shape toArray", {.traits = JDK_MAKES_ARRAY}},
    {"situ", "*Array", "copyTo copyFrom", {.traits = JDK_BORROWS_ARRAYS}},
    {"situ", "*Array", "get copyTo toArray stream reshape", {.reads_resident = true}},
    {"situ", "*Array", "set copyFrom close discard", {.writes_resident = true}},
    {"situ/internal/array", "ResidentArray", "checkedDimension", {.is_slow_path = true}},
    {"situ/device", "BorrowedArrays", "loadOutside storeOutside", {.is_slow_path = true}},
    {"situ/device", "Lender", NULL, {.traits = JDK_ASKS_HOST | JDK_ONLY_COMPUTES}},
    {"situ/device", "Host", NULL, {.traits = JDK_ASKS_HOST}},
    {"situ/device", "Host", "threadValue setThreadValue", {.keeps_identity = true}},
    {"situ/device",
     "Refused",
     "rawAccess",
     {.refusal = "a device has no raw access to static fields or native memory"}},
    {"situ/device", "Refused", "waiting", {.refusal = waiting}},
    {"situ/device", "Refused", "parsePosition", {.refusal = formatters}},
    {"situ/device", "Refused", "variableHandle", {.refusal = JDK_HANDLE_REFUSAL}},
};

enum { ROW_COUNT = sizeof rows / sizeof *rows };

typedef struct {
    const char *start, *end;
} name_part;

/* After a mismatch, the last * takes one more character. */
static bool matches(name_part pattern, name_part name)
{
    const char *after_star = NULL, *taken_end = NULL;
    while (name.start < name.end) {
        if (pattern.start < pattern.end && *pattern.start == '*') {
            after_star = ++pattern.start;
            taken_end = name.start;
        } else if (pattern.start < pattern.end && *pattern.start == *name.start) {
            pattern.start++;
            name.start++;
        } else if (after_star) {
            pattern.start = after_star;
            name.start = ++taken_end;
        } else {
            return false;
        }
    }
    while (pattern.start < pattern.end && *pattern.start == '*')
        pattern.start++;
    return pattern.start == pattern.end;
}

static bool is_listed(const char *list, name_part name)
{
    bool found = false;
    for (const char *word = list;; word++) {
        name_part pattern = {word + (*word == '!'), strchrnul(word, ' ')};
        if (matches(pattern, name))
            found = *word != '!';
        word = pattern.end;
        if (!*word)
            return found;
    }
}

static void add_facts(jdk_facts *to, const jdk_facts *from)
{
    to->traits |= from->traits;
    to->operation = from->operation ? from->operation : to->operation;
    to->form = from->form ? from->form : to->form;
    to->substitutes = from->substitutes ? from->substitutes : to->substitutes;
    to->refusal = from->refusal ? from->refusal : to->refusal;
    to->compares = from->compares ? from->compares : to->compares;
    to->has_own_rounding |= from->has_own_rounding;
    to->is_portable |= from->is_portable;
    to->is_host_only |= from->is_host_only;
    to->may_start_afresh |= from->may_start_afresh;
    to->keeps_identity |= from->keeps_identity;
    to->waits |= from->waits;
    to->is_inlined |= from->is_inlined;
    to->is_slow_path |= from->is_slow_path;
    to->reads_resident |= from->reads_resident;
    to->writes_resident |= from->writes_resident;
    to->loop_substitutes = from->loop_substitutes ? from->loop_substitutes : to->loop_substitutes;
    to->asks_host_in_loops |= from->asks_host_in_loops;
    to->runs_in_loops |= from->runs_in_loops;
    to->is_repeatable |= from->is_repeatable;
    to->does_input_output |= from->does_input_output;
    to->only_caches |= from->only_caches;
    to->synchronises |= from->synchronises;
    to->names_its_fields |= from->names_its_fields;
    to->signals |= from->signals;
}

/* An array's class is in no package. */
static jdk_facts find_facts(name_part full_name, const char *method_name)
{
    const char *slash = *full_name.start == '['
                            ? NULL
                            : memrchr(full_name.start, '/', (size_t)(full_name.end - full_name.start));
    name_part package = {full_name.start, slash ? slash : full_name.start};
    name_part class = {slash ? slash + 1 : full_name.start, full_name.end};
    name_part method = {method_name, method_name ? method_name + strlen(method_name) : NULL};
    jdk_facts facts = {0};
    bool is_in_package = false;
    for (const jdk_row *row = rows; row < rows + ROW_COUNT; row++) {
        if (row == rows || row->package != row[-1].package) /* Neighbours mostly share one text. */
            is_in_package = is_listed(row->package, package);
        if (is_in_package && is_listed(row->classes, class) &&
            (!row->methods || (method_name && is_listed(row->methods, method))))
            add_facts(&facts, &row->facts);
    }
    return facts;
}

enum { KEY_BYTES = 96, ANSWER_COUNT = 1024 };

/* The key is the class's name, a zero, and then the method's name, if any, with its zero. */
typedef struct {
    char key[KEY_BYTES];
    size_t key_bytes;
    jdk_facts facts;
} answer;

static answer answers[ANSWER_COUNT];
static pthread_mutex_t answers_lock = PTHREAD_MUTEX_INITIALIZER;

static answer *place_of(const char *key, size_t key_bytes)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < key_bytes; i++)
        hash = (31 * hash) + (uint8_t)key[i];
    return &answers[hash % ANSWER_COUNT];
}

/* Matching all rows takes microseconds, and the analyses ask about the same few names again and again. */
static jdk_facts recall_facts(name_part class, const char *method_name)
{
    size_t class_bytes = (size_t)(class.end - class.start);
    size_t method_bytes = method_name ? strlen(method_name) + 1 : 0;
    answer asked = {.key_bytes = class_bytes + 1 + method_bytes};
    if (asked.key_bytes > KEY_BYTES)
        return find_facts(class, method_name);
    memcpy(asked.key, class.start, class_bytes);
    if (method_name)
        memcpy(asked.key + class_bytes + 1, method_name, method_bytes);
    answer *kept = place_of(asked.key, asked.key_bytes);
    pthread_mutex_lock(&answers_lock);
    if (kept->key_bytes != asked.key_bytes || memcmp(kept->key, asked.key, asked.key_bytes) != 0) {
        *kept = asked;
        kept->facts = find_facts(class, method_name);
    }
    jdk_facts facts = kept->facts;
    pthread_mutex_unlock(&answers_lock);
    return facts;
}

jdk_facts jdk_facts_of(const char *class_name, const char *method_name)
{
    return recall_facts((name_part){class_name, class_name + strlen(class_name)}, method_name);
}

jdk_operation jdk_operation_of(const java_method *method)
{
    return method->owner->is_platform ? jdk_facts_of(method->owner->name, method->name).operation
                                      : JDK_NO_OPERATION;
}

bool jdk_is_host_math(const java_method *method)
{
    const java_class *owner = method->owner;
    return owner->is_platform && !owner->world->has_strict_math &&
           jdk_facts_of(owner->name, method->name).has_own_rounding;
}

bool jdk_math_function_of(const java_method *method, vm_math_function *out)
{
#define AS_NAME(name, operands, cycles, instructions) #name,
    static const char *const names[] = {VM_MATH_FUNCTIONS(AS_NAME)};
    const char *owner = method->owner->name;
    if (method->result != JAVA_DOUBLE || !method->owner->is_platform ||
        (strcmp(owner, LANG "/Math") != 0 && strcmp(owner, LANG "/StrictMath") != 0) ||
        method->parameters[strspn(method->parameters, "D")] || jdk_is_host_math(method))
        return false;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(names[i], method->name) == 0) {
            *out = (vm_math_function)i;
            return true;
        }
    }
    return false;
}

bool jdk_extends_host_only(const java_class *class)
{
    for (const java_class *ancestor = class; !class->is_platform && ancestor; ancestor = ancestor->super)
        if (ancestor->is_platform && jdk_facts_of(ancestor->name, NULL).is_host_only)
            return true;
    return false;
}

/* Whether a subclass of ThreadLocal has state or code that a device could reach through an empty stand-in. */
static bool adds_more_than_initial_value(const java_class *class)
{
    static const char *const harmless = "<init> initialValue childValue lambda$*";
    for (; !class->is_platform; class = class->super) {
        for (uint32_t i = 0; i < class->field_count; i++)
            if (!(class->fields[i].access & (JAVA_STATIC | JAVA_SYNTHETIC)))
                return true;
        for (uint32_t i = 0; i < class->method_count; i++) {
            const char *name = class->methods[i].name;
            if (!(class->methods[i].access & JAVA_STATIC) &&
                !is_listed(harmless, (name_part){name, name + strlen(name)}))
                return true;
        }
    }
    return false;
}

crossing_form jdk_form_of(const java_class *class)
{
    crossing_form form = class->component ? CROSS_ARRAY : class->is_hidden ? CROSS_RECORD : CROSS_OBJECT;
    for (const java_class *ancestor = class; ancestor && form == CROSS_OBJECT; ancestor = ancestor->super)
        form = ancestor->is_platform ? jdk_facts_of(ancestor->name, NULL).form : CROSS_OBJECT;
    if (form == CROSS_STAND_IN && !jdk_extends_host_only(class) && adds_more_than_initial_value(class))
        return CROSS_BOUND;
    return form;
}

bool jdk_is_value(const char *type)
{
    if (*type != JAVA_REFERENCE)
        return *type != '[';
    return text_starts_with(type + 1, LANG) &&
           recall_facts((name_part){type + 1, type + strcspn(type, ";")}, NULL).traits & JDK_VALUE;
}

bool jdk_takes_only_values(const char *descriptor)
{
    for (const char *type = descriptor + 1; *type != ')'; type = java_descriptor_skip(type))
        if (!jdk_is_value(type + strspn(type, "[")))
            return false;
    return true;
}

bool jdk_class_substituted_by(const char *substitutes, char name[JDK_NAME_BYTES])
{
    for (const jdk_row *row = rows; row < rows + ROW_COUNT; row++) {
        const char *named = row->facts.substitutes ? row->facts.substitutes : row->facts.loop_substitutes;
        if (named && strcmp(named, substitutes) == 0)
            return snprintf(name, JDK_NAME_BYTES, "%s/%s", row->package, row->classes) < JDK_NAME_BYTES;
    }
    return false;
}
