/*
 * An ODBC driver that answers from a script, and refuses every call that ODBC does not promise.
 * ScriptedDriver.java writes the script, and describes its lines.
 *
 * It has the wide functions, or with -DNARROW the narrow ones.
 */
#define _GNU_SOURCE
#include <fnmatch.h>
#include <malloc.h>
#include <signal.h>
#include <sql.h>
#include <sqlext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef NARROW
#define TEXT_CALL(name) SQLRETURN name
typedef SQLCHAR Unit;
#else
#define TEXT_CALL(name) SQLRETURN name##W
typedef SQLWCHAR Unit;
#endif

enum { MOST_FIELDS = 64, MOST_LINES = 20000 };

/* A line of the script: its kind, then its fields. */
typedef struct { char *field[MOST_FIELDS]; } Line;

typedef struct { SQLSMALLINT type; char *values; SQLLEN width, *lengths; } Binding;

/* An environment, a connection or a statement. */
typedef struct {
  const char *state, *message;
  Line *script;
  char *log;
  Line *columns, *next, *row;
  int count, executed, last_read;
  SQLLEN given;
  SQLULEN block, *fetched;
  SQLUSMALLINT *statuses;
  Binding bound[MOST_FIELDS];
} Handle;

static int is(const Line *line, const char *kind) { return line->field[0] && !strcmp(line->field[0], kind); }

static Line *find(const Handle *h, const char *kind, const char *name) {
  for (Line *line = h->script; line->field[0]; line++) {
    if (is(line, kind) && !fnmatch(line->field[1], name, FNM_NOESCAPE)) return line;
  }
  return NULL;
}

static SQLRETURN report(Handle *h, SQLRETURN result, const char *state, const char *message) {
  h->state = state;
  h->message = message;
  return result;
}

static SQLRETURN ok(Handle *h) { return report(h, SQL_SUCCESS, NULL, NULL); }

static void note(const Handle *h, const char *kind, const char *text) {
  FILE *log = fopen(h->log, "a");
  fprintf(log, "%s\t%s\n", kind, text);
  fclose(log);
}

/* Returns the number of units, which the caller frees. */
static SQLLEN to_utf16(const char *text, SQLWCHAR **units) {
  SQLLEN count = 0;
  *units = calloc(strlen(text) + 1, sizeof(SQLWCHAR));
  for (const unsigned char *at = (const unsigned char *) text; *at;) {
    int more = *at >= 0xF0 ? 3 : *at >= 0xE0 ? 2 : *at >= 0xC0;
    unsigned point = *at++ & (more ? 0x3F >> more : 0x7F);
    while (more--) point = point << 6 | (*at++ & 0x3F);
    if (point > 0xFFFF) (*units)[count++] = 0xD7C0 + (point >> 10);
    (*units)[count++] = point > 0xFFFF ? 0xDC00 + (point & 0x3FF) : point;
  }
  return count;
}

/* An argument as UTF-8, which is never freed. Half of a surrogate pair takes three bytes. */
static char *from_units(const Unit *units, SQLLEN count) {
  if (count == SQL_NTS) for (count = 0; units[count];) count++;
  char *text = calloc(count + 1, 3), *at = text;
  for (SQLLEN i = 0; i < count; i++) {
    unsigned unit = units[i];
    if (unit < 0x80 || sizeof(Unit) == 1) { *at++ = unit; continue; }
    if (unit >= 0x800) *at++ = 0xE0 | unit >> 12;
    *at++ = unit >= 0x800 ? 0x80 | (unit >> 6 & 0x3F) : 0xC0 | unit >> 6;
    *at++ = 0x80 | (unit & 0x3F);
  }
  return text;
}

/* Writes ASCII text, with room for that many units, and returns its length. */
static SQLSMALLINT put(const char *text, void *out, SQLLEN room) {
  SQLLEN i = 0;
  for (; out && text[i] && i + 1 < room; i++) ((Unit *) out)[i] = text[i];
  if (out && room > 0) ((Unit *) out)[i] = 0;
  return strlen(text);
}

/* Plays the lines up to the next column, row or result. */
static SQLRETURN play(Handle *h) {
  SQLRETURN result = ok(h);
  for (;; h->next++) {
    Line *line = h->next;
    if (is(line, "error")) return report(h, SQL_ERROR, line->field[1], line->field[2]);
    if (is(line, "crash")) raise(SIGKILL);
    if (is(line, "segfault")) *(volatile int *) 0 = 1;
    if (is(line, "hang")) for (note(h, "hang", "");;) sleep(1);
    if (!is(line, "warning")) return result;
    result = report(h, SQL_SUCCESS_WITH_INFO, line->field[1], line->field[2]);
  }
}

static SQLRETURN open_result(Handle *h, Line *first) {
  h->next = first;
  SQLRETURN result = play(h);
  for (h->columns = h->next, h->count = 0; is(h->next, "column"); h->next++) h->count++;
  return result;
}

static SQLRETURN answer(Handle *h, const char *kind, const char *request) {
  note(h, kind, request);
  h->executed = strcmp(kind, "prepare");
  Line *rule = find(h, "on", request);
  if (rule) return open_result(h, rule + 1);
  return report(h, SQL_ERROR, strcmp(kind, "list") ? "42000" : "IM001", "the script has no answer");
}

/* Writes a value from that byte on, and moves on past what fitted. */
static SQLRETURN give(Handle *h, int column, SQLSMALLINT type, char *out, SQLLEN room, SQLLEN *length, SQLLEN *given) {
  const char *text = h->row->field[column];
  SQLLEN size = strlen(text), end = type == SQL_C_WCHAR ? 2 : type == SQL_C_CHAR;
  SQLLEN told = SQL_NULL_DATA, fits = 0;
  void *bytes = NULL;
  if (!strcmp(text, "\\N")) {
    size = 0;
  } else if (type == SQL_C_DOUBLE) {
    *(double *) out = strtod(text, NULL);
    told = size = fits = sizeof(double);
  } else {
    if (type == SQL_C_WCHAR && sizeof(Unit) == 2) size = 2 * to_utf16(text, (SQLWCHAR **) &bytes);
    else if (type == SQL_C_CHAR || type == SQL_C_BINARY) bytes = strdup(text);
    else return report(h, SQL_ERROR, "HYC00", "no such C type");
    told = size -= *given;
    fits = room < end ? 0 : size < room - end ? size : room - end;
    memcpy(out, (char *) bytes + *given, fits);
    if (room >= end) memset(out + fits, 0, end);
    if (fits < size && find(h, "quirk", "no total")) told = SQL_NO_TOTAL;
    free(bytes);
  }
  if (find(h, "quirk", "short indicator")) *(SQLINTEGER *) length = told;
  else *length = told;
  *given += fits;
  return fits < size ? report(h, SQL_SUCCESS_WITH_INFO, "01004", "cut") : SQL_SUCCESS;
}

SQLRETURN SQLAllocHandle(SQLSMALLINT type, SQLHANDLE parent, SQLHANDLE *out) {
  Handle *h = *out = calloc(1, sizeof(Handle));
  h->block = 1;
  if (type == SQL_HANDLE_STMT) {
    h->script = ((Handle *) parent)->script;
    h->log = ((Handle *) parent)->log;
  }
  return SQL_SUCCESS;
}

SQLRETURN SQLFreeHandle(SQLSMALLINT type, SQLHANDLE h) { free(h); return SQL_SUCCESS; }
SQLRETURN SQLSetEnvAttr(SQLHENV h, SQLINTEGER name, SQLPOINTER value, SQLINTEGER size) { return SQL_SUCCESS; }
TEXT_CALL(SQLSetConnectAttr)(SQLHDBC h, SQLINTEGER name, SQLPOINTER value, SQLINTEGER size) { return ok(h); }
SQLRETURN SQLDisconnect(SQLHDBC h) { free(((Handle *) h)->script); return SQL_SUCCESS; }
SQLRETURN SQLCancel(SQLHSTMT h) { return SQL_SUCCESS; }

TEXT_CALL(SQLDriverConnect)(SQLHDBC handle, SQLHWND window, Unit *in, SQLSMALLINT count, Unit *out, SQLSMALLINT room, SQLSMALLINT *length, SQLUSMALLINT prompt) {
  Handle *h = handle;
  char *string = from_units(in, count), *path, *text = NULL;
  sscanf(strstr(string, "Script="), "Script=%m[^;]", &path);
  asprintf(&h->log, "%s.log", path);
  FILE *file = fopen(path, "r");
  getdelim(&text, &(size_t) {0}, 0, file);
  fclose(file);
  Line *line = h->script = calloc(MOST_LINES, sizeof(Line));
  for (char *fields; text; line++) {
    fields = strsep(&text, "\n");
    for (int i = 0; fields; i++) line->field[i] = strsep(&fields, "\t");
  }
  note(h, "login", string);
  note(h, "environment", getenv("NLS_LANG") ? getenv("NLS_LANG") : "");
  if (length) *length = put("", out, room);
  Line *rule = find(h, "on", "login");
  return rule ? open_result(h, rule + 1) : ok(h);
}

TEXT_CALL(SQLGetInfo)(SQLHDBC h, SQLUSMALLINT name, SQLPOINTER out, SQLSMALLINT room, SQLSMALLINT *length) {
  char number[8];
  sprintf(number, "%d", name);
  Line *info = find(h, "info", number);
  if (name == SQL_CURSOR_COMMIT_BEHAVIOR || name == SQL_CURSOR_ROLLBACK_BEHAVIOR) *(SQLUSMALLINT *) out = SQL_CB_PRESERVE;
  else if (!info) return report(h, SQL_ERROR, "HY096", "no such information");
  else if (name == SQL_SCHEMA_USAGE || name == SQL_CATALOG_USAGE) *(SQLUINTEGER *) out = atoi(info->field[2]);
  else {
    SQLSMALLINT count = put(info->field[2], out, room / sizeof(Unit));
    if (length) *length = count * sizeof(Unit);
  }
  return ok(h);
}

TEXT_CALL(SQLGetDiagRec)(SQLSMALLINT type, SQLHANDLE handle, SQLSMALLINT record, Unit *state, SQLINTEGER *number, Unit *out, SQLSMALLINT room, SQLSMALLINT *length) {
  Handle *h = handle;
  if (record > 1 || !h->state) return SQL_NO_DATA;
  put(h->state, state, 6);
  *number = 0;
  *length = put(h->message, out, room);
  return SQL_SUCCESS;
}

/* The driver manager asks for diagnostics only if this exists too. */
TEXT_CALL(SQLGetDiagField)(SQLSMALLINT type, SQLHANDLE h, SQLSMALLINT record, SQLSMALLINT field, SQLPOINTER out, SQLSMALLINT room, SQLSMALLINT *length) { return SQL_NO_DATA; }

TEXT_CALL(SQLSetStmtAttr)(SQLHSTMT handle, SQLINTEGER name, SQLPOINTER value, SQLINTEGER size) {
  Handle *h = handle;
  if (find(h, "quirk", "no attributes")) return report(h, SQL_ERROR, "HYC00", "no attributes");
  if (name == SQL_ATTR_ROW_ARRAY_SIZE) h->block = (SQLULEN) value;
  if (name == SQL_ATTR_ROWS_FETCHED_PTR) h->fetched = value;
  if (name == SQL_ATTR_ROW_STATUS_PTR) h->statuses = value;
  return ok(h);
}

/* The driver manager asks for a statement's descriptors. */
TEXT_CALL(SQLGetStmtAttr)(SQLHSTMT h, SQLINTEGER name, SQLPOINTER out, SQLINTEGER room, SQLINTEGER *length) { return report(h, SQL_ERROR, "HYC00", "no descriptors"); }

TEXT_CALL(SQLNativeSql)(SQLHDBC h, Unit *sql, SQLINTEGER count, Unit *out, SQLINTEGER room, SQLINTEGER *length) {
  for (*length = 0; (out[*length] = sql[*length]);) ++*length;
  /* sqliteodbc writes to sql[room - 1], so that must be the caller's memory. */
  if (malloc_usable_size(sql) < room * sizeof(Unit)) abort();
  return ok(h);
}

TEXT_CALL(SQLPrepare)(SQLHSTMT h, Unit *sql, SQLINTEGER count) { return answer(h, "prepare", from_units(sql, count)); }
TEXT_CALL(SQLExecDirect)(SQLHSTMT h, Unit *sql, SQLINTEGER count) { return answer(h, "execute", from_units(sql, count)); }

#define NAMES Unit *catalog, SQLSMALLINT catalog_count, Unit *schema, SQLSMALLINT schema_count, Unit *table, SQLSMALLINT table_count

TEXT_CALL(SQLTables)(SQLHSTMT h, NAMES, Unit *types, SQLSMALLINT count) {
  return answer(h, "list", catalog && *catalog ? "tables of a catalog" : "tables");
}
TEXT_CALL(SQLColumns)(SQLHSTMT h, NAMES, Unit *column, SQLSMALLINT count) { return answer(h, "list", "columns"); }
TEXT_CALL(SQLStatistics)(SQLHSTMT h, NAMES, SQLUSMALLINT unique, SQLUSMALLINT accuracy) { return answer(h, "list", "indexes"); }

SQLRETURN SQLNumResultCols(SQLHSTMT handle, SQLSMALLINT *count) {
  Handle *h = handle;
  *count = h->executed || !find(h, "quirk", "describes late") ? h->count : 0;
  return ok(h);
}

TEXT_CALL(SQLDescribeCol)(SQLHSTMT handle, SQLUSMALLINT column, Unit *name, SQLSMALLINT room, SQLSMALLINT *length, SQLSMALLINT *type, SQLULEN *size, SQLSMALLINT *scale, SQLSMALLINT *nullable) {
  Handle *h = handle;
  char **field = h->columns[column - 1].field;
  *length = put(field[1], name, room);
  *type = atoi(field[2]);
  *size = atol(field[4]);
  *scale = atoi(field[5]);
  *nullable = SQL_NULLABLE_UNKNOWN;
  return ok(h);
}

TEXT_CALL(SQLColAttribute)(SQLHSTMT handle, SQLUSMALLINT column, SQLUSMALLINT name, SQLPOINTER out, SQLSMALLINT room, SQLSMALLINT *length, SQLLEN *number) {
  Handle *h = handle;
  if (find(h, "quirk", "no attributes")) return report(h, SQL_ERROR, "HYC00", "no attributes");
  if (name == SQL_DESC_TYPE_NAME) *length = put(h->columns[column - 1].field[3], out, room / sizeof(Unit)) * sizeof(Unit);
  else *number = 0;
  return ok(h);
}

SQLRETURN SQLBindCol(SQLHSTMT handle, SQLUSMALLINT column, SQLSMALLINT type, SQLPOINTER values, SQLLEN width, SQLLEN *lengths) {
  ((Handle *) handle)->bound[column] = (Binding) {type, values, width, lengths};
  return ok(handle);
}

SQLRETURN SQLFreeStmt(SQLHSTMT handle, SQLUSMALLINT option) {
  Handle *h = handle;
  if (option == SQL_UNBIND) memset(h->bound, 0, sizeof h->bound);
  return ok(h);
}

SQLRETURN SQLFetch(SQLHSTMT handle) {
  Handle *h = handle;
  SQLRETURN result = ok(h);
  SQLULEN rows = 0;
  note(h, "fetch", h->bound[1].values ? "bound" : "unbound");
  h->last_read = 0;
  /* An error or a warning comes with a fetch of its own. */
  for (; rows < h->block && (rows == 0 || is(h->next, "row")); rows++) {
    if (rows == 0 && (result = play(h)) == SQL_ERROR) return result;
    if (!is(h->next, "row")) return SQL_NO_DATA;
    h->row = h->next++;
    if (h->statuses) h->statuses[rows] = SQL_ROW_SUCCESS;
    for (int column = 1; column <= h->count; column++) {
      Binding *b = &h->bound[column];
      if (!b->values) continue;
      h->last_read = column + 1;
      SQLRETURN gave = give(h, column, b->type, b->values + rows * b->width, b->width, b->lengths + rows, &(SQLLEN) {0});
      if (gave != SQL_SUCCESS) result = gave;
    }
  }
  if (h->fetched) *h->fetched = rows;
  h->given = 0;
  return result;
}

SQLRETURN SQLGetData(SQLHSTMT handle, SQLUSMALLINT column, SQLSMALLINT type, SQLPOINTER out, SQLLEN room, SQLLEN *length) {
  Handle *h = handle;
  if (h->block > 1) return report(h, SQL_ERROR, "HY109", "not in a block");
  if (column < h->last_read) return report(h, SQL_ERROR, "07009", "not a bound column, nor one before the last");
  if (column > h->last_read) h->given = 0;
  h->last_read = column;
  ok(h);
  return give(h, column, type, out, room, length, &h->given);
}

SQLRETURN SQLMoreResults(SQLHSTMT handle) {
  Handle *h = handle;
  while (is(h->next, "row")) h->next++;
  return is(h->next, "result") ? open_result(h, h->next + 1) : SQL_NO_DATA;
}
