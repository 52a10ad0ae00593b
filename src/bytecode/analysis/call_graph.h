/* Which of the application's methods a call may run, among the classes that are loaded now. */
#ifndef SITU_BYTECODE_ANALYSIS_CALL_GRAPH_H
#define SITU_BYTECODE_ANALYSIS_CALL_GRAPH_H

#include "bytecode/analysis/catalog.h"
#include "bytecode/classfile/bytecode.h"
#include "bytecode/classfile/world.h"

/* An analysis of the call graph gives up past this many methods. */
enum { CALL_GRAPH_MAX_METHODS = 5000 };

/* Adds the classes that follow the first `known`, always in the same order. */
typedef situ_status class_lister(void *context, const java_class *class, size_t known, token_list *out,
                                 situ_error *error);

/* In this world a class counts as the platform's unless it is the application's. */
typedef struct {
    java_world *world;
    void *context;
    class_lister *subtypes; /* of the class: the application's loaded classes that can have instances */
    class_lister *package;  /* all the loaded classes and interfaces that are in the class's package */
    bool (*has_instances)(void *context, void *token); /* NULL if any class may have some */
    bool has_access_ordered_maps;                      /* it may make a LinkedHashMap that a read changes */
} loaded_program;

/*
 * Zeroed but for its program, it is ready. Once memory has run out, answers are wrong and `failure` says so.
 */
typedef struct {
    loaded_program program;
    catalog known;
    uint64_t ended_analyses;

    /* Of one analysis. */
    arena memory;
    table targets, callbacks;
    table owners, sentinels; /* for call_graph_holds */
    bool has_unread_class;   /* one that is there, but past a limit of Situ's: its methods may do anything */
    situ_error failure;
} call_graph;

/* Makes it ready for another analysis in the same world, which may have more classes by then. */
void call_graph_end_analysis(call_graph *self);
void call_graph_release(call_graph *self);

/* Notes a failure unless `allocated`, and gives that. */
bool call_graph_has_memory(call_graph *self, bool allocated);

/* Adds a key to a set. False if it was there already, or if memory ran out. */
bool call_graph_is_new(call_graph *self, table *seen, const void *key, size_t key_bytes);

/* At the end of an analysis: whether its answers can be trusted. */
situ_status call_graph_status(const call_graph *self, situ_error *error);

/* A method as an instruction names it. */
typedef struct {
    const char *owner, *name, *descriptor;
    bool is_dispatched, is_static;
} named_call;

/* A key is a method's name and then its descriptor, and stands for all such methods of any class. */
bool call_has_key(const char *name, const char *descriptor, const char *key);

/* For an invoke instruction that names a method. False if its constant is malformed. */
bool call_named_by(const java_method *caller, const java_instruction *instruction, named_call *out);

/* The class whose method links an invokedynamic, or "". */
const char *call_factory(const java_method *caller, const java_instruction *instruction);

/* For an invokedynamic: true, and the call that the lambda will make, if it makes a lambda. */
bool call_of_lambda(const java_method *caller, const java_instruction *instruction, named_call *out);

typedef struct {
    java_method **methods;
    size_t count;
    bool leads_outside; /* it may also run code that is not the application's, or that cannot be read */
} call_targets;

/* As the loader of `from` sees the name. NULL if there is no such class, or it cannot be read. */
java_class *call_graph_class(call_graph *self, const java_class *from, const char *name);

/* The same for a token of the host. */
java_class *call_graph_class_of_token(call_graph *self, void *token);

/* The same for a type in a descriptor; NULL also for a primitive. */
java_class *call_graph_type(call_graph *self, const java_class *from, const char *type);

/* With no `named` class, the call leads outside. */
call_targets call_graph_targets(call_graph *self, java_class *named, const char *name, const char *descriptor,
                                bool is_dispatched);
call_targets call_graph_targets_of(call_graph *self, const java_method *caller, const named_call *call);

/*
 * The methods that the JDK may call on what a variable of that type holds: those of the application's classes
 * and lambdas that implement a method of the JDK's. With a method, only of the classes that inherit it.
 */
call_targets call_graph_callbacks(call_graph *self, const java_class *type, const java_method *inherited);

/* The field that an instruction of the method names; NULL if there is none. */
const java_field *call_graph_field(call_graph *self, const java_method *method,
                                   const java_instruction *instruction);

/* Asks for the proof about each field only once, and keeps the answers in the table. */
bool call_graph_holds(call_graph *self, table *answers, const java_field *field,
                      bool (*prove)(call_graph *self, const java_field *field));

/* Calls call_graph_pick for some methods. Which ones must depend only on the class and the subject. */
typedef void method_picker(call_graph *self, java_class *class, const void *subject, selection *into);
void call_graph_pick(call_graph *self, selection *into, const java_class *class, java_method *method);

/* What the picker finds in the member's package. It leads outside if a class there cannot be read. */
call_targets call_graph_search_package(call_graph *self, const java_class *member, method_picker *picker,
                                       const void *subject);

bool call_graph_has_subtype(call_graph *self, const java_class *ancestor);

/* Names a place for a message: "Shop.sell line 12". With an offset past the code, there is no line. */
const char *call_graph_place(call_graph *self, java_frame place);

/* A class's name as Java source spells it. */
const char *call_graph_dotted(call_graph *self, const char *name, size_t length);

#endif
