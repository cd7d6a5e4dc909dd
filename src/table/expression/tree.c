/* Runs a program's steps on a stack of nodes. */
#include "table/expression/tree.h"
#include "base/macros.h"
#include "program.h"

static void adopt(Node *parent, Node *operand, Arena *arena) {
    if (operand != NULL) {
        ARENA_APPEND(arena, parent->operands, parent->count, operand);
        parent->depth = size_max(parent->depth, operand->depth + 1);
    }
}

/* A constant is a position among the texts only where its user wants a text. */
static void read_as_text(const Program *program, Node *node) {
    if (node->operation == OPERATION_CONSTANT && !isnan(node->number)) {
        node->text = program->texts[(size_t)node->number];
    } else if (node->operation == OPERATION_IF || node->operation == OPERATION_COALESCE) {
        for (size_t index = node->operation == OPERATION_IF; index < node->count; index++) {
            read_as_text(program, node->operands[index]);
        }
    }
}

static bool takes_texts(Operation operation) {
    return operation >= OPERATION_IN_TEXTS && operation <= OPERATION_READ_NUMBER;
}

static bool chains(Operation operation) {
    return operation == OPERATION_AND || operation == OPERATION_OR || operation == OPERATION_SUM;
}

static void adopt_members(Node *node, const Instruction *step, Arena *arena) {
    for (size_t index = 0; index < step->member_count; index++) {
        Node member = {.operation = OPERATION_CONSTANT};
        if (step->operation == OPERATION_IN_TEXTS) {
            member.text = ((const char *const *)step->members)[index];
        } else {
            member.number = ((const double *)step->members)[index];
        }
        adopt(node, ARENA_COPY(arena, Node, &member, 1), arena);
    }
}

static Node *join(const Program *program, const Instruction *step, Node **operands, Arena *arena) {
    const Operation first = step->arity > 0 ? operands[0]->operation : OPERATION_CONSTANT;
    if (first == OPERATION_ORDER_TEXTS) {
        operands[0]->operation = step->operation;
        return operands[0];
    }
    const bool goes_on = chains(first) && first == step->operation;
    const Node fresh = {step->operation, .column = step->column, .number = step->constant};
    Node *node = goes_on ? operands[0] : ARENA_COPY(arena, Node, &fresh, 1);
    if (node == NULL) {
        return NULL;
    }
    for (size_t index = goes_on; index < step->arity; index++) {
        if (takes_texts(step->operation)) {
            read_as_text(program, operands[index]);
        }
        adopt(node, operands[index], arena);
    }
    adopt_members(node, step, arena);
    return node;
}

const Node *expression_tree(const Names *names, const char *text, size_t deepest, Arena *arena) {
    Program program;
    Error error;
    if (program_compile(names, text, NULL, arena, &program, &error) != STATUS_OK) {
        return NULL;
    }
    Node **stack = ARENA_ARRAY(arena, Node *, program.length);
    size_t height = 0;
    for (size_t index = 0; stack != NULL && index < program.length; index++) {
        const Instruction *step = &program.instructions[index];
        height -= step->arity;
        Node *node = join(&program, step, &stack[height], arena);
        if (arena->refused_size != 0 || node->depth > deepest) {
            return NULL;
        }
        stack[height++] = node;
    }
    return height > 0 ? stack[0] : NULL;
}
