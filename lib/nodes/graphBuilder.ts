import { AddBlock } from "@babylonjs/core/Materials/Node/Blocks/addBlock.js";
import { DivideBlock } from "@babylonjs/core/Materials/Node/Blocks/divideBlock.js";
import { TextureBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/textureBlock.js";
import { ElbowBlock } from "@babylonjs/core/Materials/Node/Blocks/elbowBlock.js";
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { LerpBlock } from "@babylonjs/core/Materials/Node/Blocks/lerpBlock.js";
import { MultiplyBlock } from "@babylonjs/core/Materials/Node/Blocks/multiplyBlock.js";
import { ScaleBlock } from "@babylonjs/core/Materials/Node/Blocks/scaleBlock.js";
import { SubtractBlock } from "@babylonjs/core/Materials/Node/Blocks/subtractBlock.js";
import { TrigonometryBlock, TrigonometryBlockOperations } from "@babylonjs/core/Materials/Node/Blocks/trigonometryBlock.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint as Port } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { Vector2 } from "@babylonjs/core/Maths/math.vector.js";

type Constant = number | readonly [number, number];
type Operand = Port | Constant;

const OPERATOR_BLOCKS = {
    Add: AddBlock,
    Subtract: SubtractBlock,
    Multiply: MultiplyBlock,
    Divide: DivideBlock,
    Scale: ScaleBlock,
    Lerp: LerpBlock,
};

function isConstant(operand: Operand): operand is Constant {
    return typeof operand === "number" || Array.isArray(operand);
}

/** Builds a graph of Babylon's own blocks from expressions, and arranges it in columns. */
export class GraphBuilder {
    readonly columns: NodeMaterialBlock[][] = [];

    /** Connects `operands` to the inputs of `block` in order, puts it in the column after theirs, and returns its first output. */
    addBlock(block: NodeMaterialBlock, ...operands: Operand[]): Port {
        let column = 0;
        operands.forEach((operand, index) => {
            const port = isConstant(operand) ? this.addInput(String(operand), operand, true).output : operand;
            port.connectTo(block.inputs[index]);
            column = Math.max(column, 1 + this.columns.findIndex((blocks) => blocks.includes(port.ownerBlock)));
        });
        this.addToColumn(block, column);
        return block.outputs[0];
    }

    addToColumn(block: NodeMaterialBlock, column: number): void {
        this.columns[column] ??= [];
        this.columns[column].push(block);
    }

    addInput(name: string, value: Constant, isConstantInput = false): InputBlock {
        const block = new InputBlock(name);
        block.value = typeof value === "number" ? value : new Vector2(...value);
        block.isConstant = isConstantInput;
        this.addBlock(block);
        return block;
    }

    addOperator(operator: keyof typeof OPERATOR_BLOCKS, ...operands: Operand[]): Port {
        return this.addBlock(new OPERATOR_BLOCKS[operator](operator), ...operands);
    }

    addFunction(name: keyof typeof TrigonometryBlockOperations, operand: Port): Port {
        const block = new TrigonometryBlock(name);
        block.operation = TrigonometryBlockOperations[name];
        return this.addBlock(block, operand);
    }

    addTextureSample(image: Port, uv: Port): TextureBlock {
        const block = new TextureBlock("Read", true);
        this.addBlock(block, uv, image);
        return block;
    }

    /** Passes `value` through a named port that the collapsed frame shows. */
    exposePort(name: string, side: "input" | "output", value: Port): Port {
        const elbow = new ElbowBlock(name);
        elbow[side].displayName = name;
        elbow[side].isExposedOnFrame = true;
        return this.addBlock(elbow, value);
    }
}
